package io.hudisql.spark.ingest.files;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.StoreAssignment;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.schema.DeclaredColumns;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The columns that files are read into, and the value of each where a file lacks it. */
public final class WantedColumns implements Serializable {
  private static final long serialVersionUID = 1L;

  private final StructType type;
  private final @Nullable Object[] defaults;
  private final List<Integer> required = new ArrayList<>();

  /**
   * @param type with CHAR and VARCHAR as they were declared
   */
  WantedColumns(StructType type) {
    this.type = type.asNullable();
    this.defaults = new Object[type.length()];
  }

  public static WantedColumns of(SparkSession session, Target table) {
    WantedColumns columns = new WantedColumns(DeclaredColumns.asWritten(table.schema().columns()));
    for (int i = 0; i < columns.defaults.length; i++) {
      Attribute column = table.columns().get(i);
      if (!column.nullable()) {
        columns.required.add(i);
      }
      if (column.metadata().contains("CURRENT_DEFAULT")) {
        Expression value =
            Exprs.cast(
                StoreAssignment.LINE.defaultOf(column),
                column.dataType(),
                Sessions.conf(session).sessionLocalTimeZone(),
                true);
        LogicalPlan query =
            Plans.project(
                Collections.singletonList(Exprs.alias(value, "value")), QueryPlans.oneRow());
        InternalRow row = Plans.collect(session, query).get(0);
        columns.defaults[i] =
            row.isNullAt(0) ? null : InternalRow.copyValue(row.get(0, column.dataType()));
      }
    }
    return columns;
  }

  StructType declared() {
    return type;
  }

  /** The statement would refuse the row too, but could not name its file. */
  void checkNotNull(@Nullable Object[] row) {
    for (int column : required) {
      if (row[column] == null) {
        throw new Misfit(
            "column " + type.fields()[column].name() + " is NOT NULL, and has no value");
      }
    }
  }

  /** As a plan has them. */
  StructType schema() {
    StructType schema = new StructType();
    for (StructField field : type.fields()) {
      schema =
          schema.add(field.name(), CharVarcharUtils.replaceCharVarcharWithString(field.dataType()));
    }
    return schema;
  }

  /** A row of the defaults, with the values that a file's folders give. */
  @Nullable Object[] startingRow(
      Map<String, String> folderValues, TextValues values, boolean ignoresUnknown) {
    @Nullable Object[] row = defaults.clone();
    FieldNames names = new FieldNames(type, ignoresUnknown);
    folderValues.forEach(
        (name, value) -> {
          int index = names.require(name);
          if (index != FieldNames.NONE) {
            row[index] = value.isEmpty() ? null : folderValue(value, type.fields()[index], values);
          }
        });
    return row;
  }

  /** Programs name most folders, whatever the options say of the text in files. */
  private static @Nullable Object folderValue(String text, StructField column, TextValues values) {
    try {
      return values.plain().parser(column).apply(text);
    } catch (Misfit notPlain) {
      return values.parser(column).apply(text);
    }
  }
}
