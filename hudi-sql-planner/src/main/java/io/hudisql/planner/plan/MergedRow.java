package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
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
  private transient TableReader.@Nullable Merger merger;

  MergedRow(TableSchema schema) {
    this.schema = schema;
    ordering = schema.orderingFields();
  }

  StructType type() {
    StructType type =
        new StructType()
            .add("_hoodie_gone", DataTypes.BooleanType)
            .add("_hoodie_unchanged", DataTypes.BooleanType);
    for (StructField column : schema.columns().asNullable().fields()) {
      type = type.add(column);
    }
    return type;
  }

  @Override
  public synchronized @Nullable Object apply(InternalRow arguments) {
    if (merger == null) {
      merger = TableReader.LINE.merger(schema);
    }
    try {
      return merge(merger, arguments);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The merger says "unchanged" by identity.
  private @Nullable InternalRow merge(TableReader.Merger rules, InternalRow arguments)
      throws IOException {
    int width = schema.columns().length();
    ArrayData given = arguments.getArray(1);
    List<InternalRow> changes = new ArrayList<>();
    for (int i = 0; i < given.numElements(); i++) {
      if (given.isNullAt(i)) {
        continue;
      }
      InternalRow row = given.getStruct(i, width);
      // The merger cannot rank such a row; the statement's constraints refuse it.
      if (ordering.stream().anyMatch(field -> field.get(row, 0) == null)) {
        return result(false, false, row);
      }
      changes.add(row);
    }
    if (changes.isEmpty()) {
      return null;
    }
    InternalRow stored = arguments.isNullAt(0) ? null : arguments.getStruct(0, width);
    InternalRow merged = rules.merge(stored, changes);
    return merged == null
        ? result(true, false, new GenericInternalRow(width))
        : result(false, merged == stored, merged);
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
