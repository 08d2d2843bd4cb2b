package io.hudisql.spark.analysis;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.analysis.FirstRows;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.analysis.WriteOptions;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.ddl.ReplaceRowsCommand;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * {@code saveAsTable} in overwrite mode, on a table that exists. It replaces rows, and changes what
 * the table declares only under {@code overwriteSchema}.
 */
final class SavedOverwrite {
  private final SparkSession session;
  private final HudiTable table;
  private final CatalogTable wanted;
  private final LogicalPlan query;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  SavedOverwrite(
      SparkSession session, CatalogTable existing, CatalogTable wanted, LogicalPlan query) {
    this.session = session;
    this.table = ReplacedEntries.load(session, existing);
    this.wanted = wanted;
    this.query = query;
    options.putAll(Scala.map(wanted.storage().properties()));
  }

  LogicalPlan command() {
    TableDefinition definition = TableDefinition.from(table.tableSchema().definition());
    boolean byCondition = Setting.REPLACE_WHERE.among(options).isPresent();
    boolean dynamic = WriteOptions.isDynamic(session, definition, options);
    Map<String, String> rest = WriteOptions.ofWholeOverwrite(options);
    if (Setting.OVERWRITE_SCHEMA.isOnAmong(options)) {
      if (dynamic || byCondition) {
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "overwrite the schema and only some of the rows",
            table.name(),
            "leave out overwriteSchema, or replace every row: no replaceWhere, and partitionOverwriteMode 'static'");
      }
      rest.keySet()
          .removeIf(
              name ->
                  name.equalsIgnoreCase(Setting.PARTITION_OVERWRITE_MODE.key())
                      || name.equalsIgnoreCase(Setting.OVERWRITE_MODE.key()));
      return new FirstRows(session, with(rest), query)
          .command(TableAction::new, request -> new ReplaceRowsCommand(request, table));
    }
    new TableRequest(session, with(HudiOperation.settingsAmong(rest)), query)
        .checkAgreesWith(definition);
    checkFits(query.schema(), table.tableSchema().columns(), "");
    Target target = new Target(Relations.named(session, table, table.entry().get()));
    DataFrameWrite write = new DataFrameWrite(session, target, rest, query, true);
    return dynamic && !byCondition ? write.overwritePartitions() : write.overwrite(Exprs.TRUE);
  }

  private CatalogTable with(Map<String, String> newOptions) {
    return CatalogTables.withProperties(wanted, Scala.map(wanted.properties()), newOptions);
  }

  /** Whoever overwrites a column with another type expects that type, and not a cast. */
  private void checkFits(DataType given, DataType stored, String path) {
    if (given instanceof StructType && stored instanceof StructType) {
      for (StructField field : ((StructType) given).fields()) {
        int index = FieldPath.indexOf((StructType) stored, field.name());
        String name = path.isEmpty() ? field.name() : path + "." + field.name();
        if (index >= 0) {
          checkFits(field.dataType(), ((StructType) stored).fields()[index].dataType(), name);
        } else if (!Setting.MERGE_SCHEMA.isOnAmong(options)) {
          throw ErrorClass.HUDI_SCHEMA_MISMATCH.with(
              table.name(),
              "it has no column "
                  + name
                  + ". Set the option mergeSchema to add it, or overwriteSchema to take the DataFrame's columns");
        }
      }
    } else if (given instanceof ArrayType && stored instanceof ArrayType) {
      checkFits(
          ((ArrayType) given).elementType(), ((ArrayType) stored).elementType(), path + ".element");
    } else if (given instanceof MapType && stored instanceof MapType) {
      checkFits(((MapType) given).keyType(), ((MapType) stored).keyType(), path + ".key");
      checkFits(((MapType) given).valueType(), ((MapType) stored).valueType(), path + ".value");
    } else if (!keepsEveryValue(given, stored)) {
      throw ErrorClass.HUDI_SCHEMA_MISMATCH.with(
          table.name(),
          "column "
              + path
              + " is "
              + stored.sql()
              + ", and "
              + given.sql()
              + " in the DataFrame. Cast it, or set the option overwriteSchema to take the DataFrame's columns");
    }
  }

  private static boolean keepsEveryValue(DataType given, DataType stored) {
    boolean widens =
        given instanceof NumericType
            && (stored instanceof IntegralType
                || stored instanceof DecimalType
                || given instanceof FloatType)
            && stored instanceof NumericType
            && Cast.canUpCast(given, stored);
    return widens || given instanceof NullType || given.sameType(stored);
  }
}
