package io.hudisql.spark.write;

import io.hudisql.core.parquet.RowBuffer;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.FileSchemas;
import io.hudisql.core.write.RowValues;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.TableSchema;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Adds a row's columns to a file's buffer, taking each from the changed row or else the stored one.
 */
final class RowShredder implements RowValues {
  private final Shredder[] columns;
  private final int[] changedOrdinals;
  private final int[] storedOrdinals;
  private final @Nullable PartitionTransform[] hidden;
  private final List<String> names;
  private final boolean[] isConstant;
  private final GenericInternalRow computed = new GenericInternalRow(1);
  private InternalRow changed = InternalRow.empty();
  private InternalRow stored = InternalRow.empty();

  /**
   * @param written the columns to add. A hidden partition column goes with its source
   * @param changedOrdinal a column's place in the changed row; negative if the stored row has it
   */
  RowShredder(
      TableSchema schema,
      Collection<String> written,
      ToIntFunction<String> changedOrdinal,
      ToIntFunction<String> storedOrdinal) {
    this(
        schema,
        (String field) -> written.contains(inputOf(schema, field)),
        changedOrdinal,
        storedOrdinal);
  }

  /** For just these of a file's columns, from rows that have them or their sources. */
  static RowShredder of(TableSchema schema, Predicate<String> written, StructType rows) {
    return new RowShredder(
        schema,
        field -> !TableSchema.isMetaColumn(field) && written.test(field),
        name -> -1,
        name -> Arrays.asList(rows.fieldNames()).lastIndexOf(name));
  }

  private static String inputOf(TableSchema schema, String field) {
    return Optional.ofNullable(schema.hiddenNamed(field))
        .map(column -> column.source().columnName())
        .orElse(field);
  }

  private RowShredder(
      TableSchema schema,
      Predicate<String> written,
      ToIntFunction<String> changedOrdinal,
      ToIntFunction<String> storedOrdinal) {
    Function<Type, String> input = field -> inputOf(schema, field.getName());
    List<Type> fields =
        FileSchemas.whole(TableDefinition.from(schema.definition())).parquet().getFields().stream()
            .filter(field -> written.test(field.getName()))
            .collect(Collectors.toList());
    StructType types = schema.withHidden();
    columns =
        fields.stream()
            .map(field -> Shredder.of(types.apply(field.getName()).dataType(), field, 0))
            .toArray(Shredder[]::new);
    hidden =
        fields.stream()
            .map(Type::getName)
            .map(schema::hiddenNamed)
            .toArray(PartitionTransform[]::new);
    names = fields.stream().map(Type::getName).collect(Collectors.toList());
    isConstant = new boolean[columns.length];
    changedOrdinals = fields.stream().map(input).mapToInt(changedOrdinal).toArray();
    storedOrdinals = fields.stream().map(input).mapToInt(storedOrdinal).toArray();
  }

  /** Says that these columns, which are not nested, have one value in all rows of a buffer. */
  RowShredder withConstants(Collection<String> constants) {
    for (int i = 0; i < isConstant.length; i++) {
      isConstant[i] = constants.contains(names.get(i));
    }
    return this;
  }

  RowValues of(InternalRow changedRow, InternalRow storedRow) {
    changed = changedRow;
    stored = storedRow;
    return this;
  }

  RowValues of(InternalRow row) {
    return of(row, row);
  }

  @Override
  public void addTo(RowBuffer rows, int firstLeaf) {
    for (int i = 0, leaf = firstLeaf; i < columns.length; leaf += columns[i++].leaves) {
      if (isConstant[i] && rows.hasConstant(leaf)) {
        continue;
      }
      boolean isChanged = changedOrdinals[i] >= 0;
      InternalRow row = isChanged ? changed : stored;
      int ordinal = isChanged ? changedOrdinals[i] : storedOrdinals[i];
      if (hidden[i] != null) {
        computed.update(0, hidden[i].valueAt(row, ordinal));
        row = computed;
        ordinal = 0;
      }
      columns[i].add(row, ordinal, rows, leaf, 0, 0);
      if (isConstant[i]) {
        rows.repeatFirstValue(leaf);
      }
    }
  }
}
