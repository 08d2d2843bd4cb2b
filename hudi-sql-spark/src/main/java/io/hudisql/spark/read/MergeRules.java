package io.hudisql.spark.read;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.util.OrderingValues;
import org.apache.hudi.common.util.collection.ArrayComparable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Hudi's rules for which of two versions of a row stands. */
final class MergeRules {
  private final List<FieldPath> ordering = new ArrayList<>();
  private final List<Comparator<Object>> comparators = new ArrayList<>();
  private final @Nullable FieldPath deleteMarker;
  private final int operation;

  /**
   * @param columns has those that {@link #columnsNeeded} names
   */
  MergeRules(TableSchema schema, StructType columns) {
    operation = FieldPath.indexOf(columns, HoodieRecord.OPERATION_METADATA_FIELD);
    for (FieldPath field :
        schema.eventTime() ? schema.orderingFields() : Collections.<FieldPath>emptyList()) {
      ordering.add(FieldPath.find(columns, field.storedName()).get());
      comparators.add(TypeUtils.getInterpretedOrdering(field.type()));
    }
    deleteMarker =
        schema
            .deleteMarker()
            .flatMap(marker -> FieldPath.find(columns, marker.name()))
            .orElse(null);
  }

  static List<String> columnsNeeded(TableSchema schema) {
    List<String> names = new ArrayList<>();
    if (schema.definition().hasOwnMerger()) {
      names.addAll(HoodieRecord.HOODIE_META_COLUMNS);
      names.addAll(Arrays.asList(schema.inStoredOrder().fieldNames()));
      return names;
    }
    if (schema.eventTime()) {
      schema.orderingFields().forEach(field -> names.add(field.columnName()));
    }
    schema.deleteMarker().ifPresent(marker -> names.add(marker.name()));
    return names;
  }

  boolean isDelete(LogRecords run, int row) {
    return run.isDeletes()
        || (operation >= 0 && isRetraction(run.rows().column(operation), row))
        || (deleteMarker != null
            && Boolean.TRUE.equals(deleteMarker.get(run.rows().getRow(row), 0)));
  }

  /** Whether the block is from a changelog, such as Flink's, whose rows each name an operation. */
  static boolean namesOperations(HoodieLogBlock block) {
    return block
        .getLogBlockHeader()
        .getOrDefault(HoodieLogBlock.HeaderMetadataType.SCHEMA, "")
        .contains(HoodieRecord.OPERATION_METADATA_FIELD);
  }

  static boolean isRetraction(ColumnVector operations, int row) {
    HoodieOperation named =
        operations.isNullAt(row)
            ? null
            : HoodieOperation.fromName(operations.getUTF8String(row).toString());
    return HoodieOperation.isDelete(named) || HoodieOperation.isUpdateBefore(named);
  }

  /** A log record's ordering values; null if it has none, and so neither loses nor protects. */
  @Nullable Object @Nullable [] orderingOf(LogRecords run, int row) {
    if (ordering.isEmpty()) {
      return null;
    }
    if (run.isDeletes()) {
      return OrderingValues.isCommitTimeOrderingValue(run.delete(row).getOrderingValue())
          ? null
          : ofDelete(run.delete(row).getOrderingValue());
    }
    return ordering.stream().allMatch(field -> run.hasColumn(field.column()))
        ? orderingOf(run.rows(), row)
        : null;
  }

  @Nullable Object @Nullable [] orderingOf(ColumnarBatch batch, int row) {
    @Nullable Object[] values = new Object[ordering.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = ordering.get(i).get(batch.getRow(row), 0);
    }
    return values;
  }

  private @Nullable Object[] ofDelete(Object value) {
    List<?> parts =
        value instanceof ArrayComparable
            ? ((ArrayComparable) value).getValues()
            : Collections.singletonList(value);
    @Nullable Object[] values = new Object[ordering.size()];
    for (int i = 0; i < Math.min(values.length, parts.size()); i++) {
      DataType type = ordering.get(i).type();
      Object part = parts.get(i) instanceof CharSequence ? parts.get(i).toString() : parts.get(i);
      // Avro writers leave a date or a timestamp as its number.
      boolean asStored =
          part instanceof UTF8String || (type instanceof DatetimeType && part instanceof Number);
      values[i] =
          asStored
              ? part
              : Exprs.cast(Exprs.literal(part), type, "UTC", false).eval(InternalRow.empty());
    }
    return values;
  }

  /** A tie goes to the later version. */
  boolean laterWins(@Nullable Object @Nullable [] earlier, @Nullable Object @Nullable [] later) {
    for (int i = 0; earlier != null && later != null && i < earlier.length; i++) {
      int order =
          earlier[i] == null || later[i] == null
              ? 0
              : comparators.get(i).compare(later[i], earlier[i]);
      if (order != 0) {
        return order > 0;
      }
    }
    return true;
  }
}
