package io.hudisql.spark.compat;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A new table's columns as we keep them: CHAR and VARCHAR are strings with metadata. */
public final class ColumnTypes {
  private ColumnTypes() {}

  public static StructType declared(StructType columns, String statement) {
    return new StructType(
        Arrays.stream(CharVarcharUtils.replaceCharVarcharWithStringInSchema(columns).fields())
            .map(column -> withCheckedDefault(column, statement))
            .toArray(StructField[]::new));
  }

  private static StructField withCheckedDefault(StructField column, String statement) {
    String key = ResolveDefaultColumns.CURRENT_DEFAULT_COLUMN_METADATA_KEY();
    return column.metadata().contains(key)
        ? column.withExistenceDefaultValue(
            ResolveDefaultColumns.analyze(column, statement, key).sql())
        : column;
  }

  /**
   * A query's columns keep their comments and lengths, but not what holds only in their own table.
   */
  public static StructType ofQuery(LogicalPlan query) {
    return new StructType(
        Arrays.stream(query.schema().asNullable().fields())
            .map(
                field -> {
                  StructField column =
                      DataTypes.createStructField(
                          field.name(),
                          Scala.optional(CharVarcharUtils.getRawType(field.metadata()))
                              .orElse(field.dataType()),
                          true);
                  StructField stored =
                      CharVarcharUtils.replaceCharVarcharWithStringInSchema(
                              new StructType().add(column))
                          .fields()[0];
                  return Scala.optional(field.getComment()).map(stored::withComment).orElse(stored);
                })
            .toArray(StructField[]::new));
  }
}
