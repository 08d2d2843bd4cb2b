package io.hudisql.spark.analysis;

import io.hudisql.planner.compat.CatalogRules;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.ComputedColumns;
import io.hudisql.planner.schema.Identity;
import io.hudisql.table.definition.Feature;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Takes the GENERATED clauses of a new table from where the parsers leave them, and checks them.
 */
final class GeneratedClauses {
  private static final String EXPRESSION = "GENERATION_EXPRESSION";
  private static final String START = "identity.start";
  private static final String STEP = "identity.step";
  private static final String BY_DEFAULT = "identity.allowExplicitInsert";

  private GeneratedClauses() {}

  static CatalogTable declared(CatalogTable wanted) {
    String table = wanted.identifier().unquotedString();
    Map<String, String> properties = Scala.map(wanted.properties());
    StructField[] columns = wanted.schema().fields().clone();
    for (int i = 0; i < columns.length; i++) {
      String identity = properties.remove(Feature.IDENTITY + ":" + columns[i].name());
      columns[i] = ofSpark(columns[i]);
      if (identity != null) {
        String[] options = identity.split(",", -1);
        columns[i] =
            Identity.declare(
                columns[i],
                options[0].equals("ALWAYS"),
                Long.parseLong(options[1]),
                Long.parseLong(options[2]));
      }
    }
    if (Arrays.stream(columns).noneMatch(ComputedColumns::isComputed)) {
      return wanted;
    }
    StructType schema = new StructType(columns);
    ComputedColumns.check(table, CatalogRules.LINE.declared(schema, "CREATE TABLE"));
    return CatalogTables.with(
        wanted,
        wanted.tableType(),
        wanted.storage(),
        schema,
        Scala.list(wanted.partitionColumnNames()),
        properties);
  }

  /** Under Spark's own keys, it would refuse the table in the session's catalog. */
  private static StructField ofSpark(StructField column) {
    Metadata given = column.metadata();
    if (given.contains(EXPRESSION)) {
      return ComputedColumns.edited(
          column,
          metadata ->
              metadata.remove(EXPRESSION).putString(Feature.FORMULA, given.getString(EXPRESSION)));
    }
    return given.contains(START)
        ? Identity.declare(
            ComputedColumns.edited(
                column, metadata -> metadata.remove(START).remove(STEP).remove(BY_DEFAULT)),
            !given.getBoolean(BY_DEFAULT),
            given.getLong(START),
            given.getLong(STEP))
        : column;
  }
}
