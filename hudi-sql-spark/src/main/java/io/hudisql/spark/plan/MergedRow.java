package io.hudisql.spark.plan;

import io.hudisql.spark.compat.Computed;
import io.hudisql.spark.read.TableMerger;
import io.hudisql.spark.read.ValueAdapter;
import io.hudisql.spark.schema.FieldPath;
import io.hudisql.spark.schema.TableSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Asks the table's merger what a stored row and the source rows for it come to. The arguments are
 * the stored row, or NULL, and an array of the source rows, oldest first.
 */
final class MergedRow implements Computed.Body {
  /** The ordinals of the result's two flags, which the table's columns follow. */
  static final int IS_GONE = 0;

  static final int IS_UNCHANGED = 1;
  static final int FIRST_VALUE = 2;

  private static final long serialVersionUID = 1L;

  private final TableSchema schema;
  private final List<FieldPath> ordering;
  private final StructType mergerColumns;
  private transient @Nullable TableMerger merger;
  private transient ValueAdapter.@Nullable Conversion toMerger;
  private transient ValueAdapter.@Nullable Conversion fromMerger;

  MergedRow(TableSchema schema) {
    this.schema = schema;
    ordering = schema.orderingFields();
    mergerColumns = TableMerger.columns(schema);
  }

  StructType type() {
    StructType type =
        new StructType()
            .add("_hoodie_gone", DataTypes.BooleanType)
            .add("_hoodie_unchanged", DataTypes.BooleanType);
    return type.merge(schema.columns().asNullable(), true);
  }

  @Override
  public synchronized @Nullable Object apply(InternalRow arguments) {
    if (merger == null) {
      merger = new TableMerger(schema);
      toMerger = ValueAdapter.between(schema.columns(), mergerColumns);
      fromMerger = ValueAdapter.between(mergerColumns, schema.columns());
    }
    try {
      return merge(merger, arguments);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable InternalRow merge(TableMerger rules, InternalRow arguments) throws IOException {
    int width = schema.columns().length();
    ArrayData given = arguments.getArray(1);
    BufferedRecord<InternalRow> change = null;
    for (int i = 0; i < given.numElements(); i++) {
      if (given.isNullAt(i)) {
        continue;
      }
      InternalRow row = given.getStruct(i, width);
      // The merger cannot rank such a row; the statement's constraints refuse it.
      if (ordering.stream().anyMatch(field -> field.get(row, 0) == null)) {
        return result(false, false, row);
      }
      change = rules.then(change, rules.change(forMerger(row)));
    }
    if (change == null) {
      return null;
    }
    InternalRow stored = arguments.isNullAt(0) ? null : forMerger(arguments.getStruct(0, width));
    InternalRow merged = stored == null ? rules.insert(change) : rules.apply(stored, change);
    return merged == null
        ? result(true, false, new GenericInternalRow(width))
        : result(
            false,
            TableMerger.isSame(merged, stored),
            (InternalRow) Objects.requireNonNull(fromMerger).apply(merged));
  }

  private InternalRow forMerger(InternalRow row) {
    return (InternalRow) Objects.requireNonNull(toMerger).apply(row);
  }

  private InternalRow result(boolean gone, boolean unchanged, InternalRow row) {
    Object[] values = new Object[FIRST_VALUE + row.numFields()];
    values[IS_GONE] = gone;
    values[IS_UNCHANGED] = unchanged;
    for (int i = 0; i < row.numFields(); i++) {
      if (!row.isNullAt(i)) {
        values[FIRST_VALUE + i] = row.get(i, schema.columns().fields()[i].dataType());
      }
    }
    return new GenericInternalRow(values);
  }
}
