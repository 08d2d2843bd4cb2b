package io.hudisql.spark.analysis;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.compat.CatalogTables;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.ddl.ReplaceRowsCommand;
import io.hudisql.spark.ddl.TableRequest;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.spark.schema.FieldPath;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.statement.InsertedRows;
import io.hudisql.spark.statement.Inserts;
import io.hudisql.spark.statement.Target;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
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
  private static final String OVERWRITE_SCHEMA = "overwriteSchema";
  private static final String PARTITION_MODE = "partitionOverwriteMode";
  private static final String HUDI_MODE = "hoodie.datasource.overwrite.mode";
  private static final String OPERATION = "hoodie.datasource.write.operation";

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
    TableDefinition definition = table.tableSchema().definition();
    boolean dynamic =
        takeMode().equalsIgnoreCase("dynamic") && !definition.partitionFields().isEmpty();
    boolean newSchema =
        take(OVERWRITE_SCHEMA, "true", "false").map(Boolean::parseBoolean).orElse(false);
    TableRequest request =
        new TableRequest(
            session,
            CatalogTables.withProperties(wanted, Scala.map(wanted.properties()), options),
            query);
    if (newSchema) {
      if (dynamic || options.containsKey("replaceWhere")) {
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "overwrite the schema and only some of the rows",
            table.name(),
            "leave out overwriteSchema, or replace every row: no replaceWhere, and partitionOverwriteMode 'static'");
      }
      return new ReplaceRowsCommand(request, table);
    }
    request.checkAgreesWith(definition);
    checkFits(query.schema(), table.tableSchema().columns(), "");
    Target target =
        WriteOptions.apply(
            session, new Target(Relations.named(session, table, table.entry().get())), options);
    LogicalPlan rows =
        new InsertedRows(session, target)
            .align(query, Collections.emptyList(), true, Collections.emptyMap());
    return new ChangeCommand(
        dynamic
            ? Inserts.overwritePartitions(target, rows)
            : Inserts.overwrite("INSERT OVERWRITE", target, rows, Exprs.TRUE));
  }

  /** The write's options win over the session's settings. */
  private String takeMode() {
    Optional<String> sparks = take(PARTITION_MODE, "static", "dynamic");
    Optional<String> hudis = take(HUDI_MODE, "static", "dynamic");
    if ("insert_overwrite_table".equalsIgnoreCase(options.get(OPERATION))) {
      options.remove(OPERATION);
      hudis = Optional.of(hudis.orElse("static"));
    }
    return sparks.orElse(
        hudis.orElse(
            table
                .tableSchema()
                .definition()
                .settings()
                .choice(HUDI_MODE, "STATIC", "DYNAMIC")
                .orElse(Sessions.conf(session).partitionOverwriteMode().toString())));
  }

  private Optional<String> take(String option, String... allowed) {
    String value = options.remove(option);
    if (value != null && Arrays.stream(allowed).noneMatch(value::equalsIgnoreCase)) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(
          option, value, "it is " + String.join(" or ", allowed));
    }
    return Optional.ofNullable(value);
  }

  /** Whoever overwrites a column with another type expects that type, and not a cast. */
  private void checkFits(DataType given, DataType stored, String path) {
    if (given instanceof StructType && stored instanceof StructType) {
      for (StructField field : ((StructType) given).fields()) {
        int index = FieldPath.indexOf((StructType) stored, field.name());
        String name = path.isEmpty() ? field.name() : path + "." + field.name();
        if (index >= 0) {
          checkFits(field.dataType(), ((StructType) stored).fields()[index].dataType(), name);
        } else if (!Boolean.parseBoolean(options.get("mergeSchema"))) {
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
