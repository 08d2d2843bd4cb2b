package io.hudisql.spark.ddl;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.ComputedColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.scan.DescribedTable;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.schema.DeclaredColumns;
import io.hudisql.table.definition.TableProperties;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The text that SHOW CREATE TABLE gives. */
public final class CreateStatement {
  /**
   * For errors that only a REPLACE can get past. One that says less empties the table or drops its
   * key.
   */
  static final String REBUILD_HINT =
      "Rebuild the table with its rows: CREATE OR REPLACE TABLE ... AS SELECT ... FROM the table itself, repeating the PARTITIONED BY and TBLPROPERTIES of SHOW CREATE TABLE that are to stay";

  private CreateStatement() {}

  public static String of(SparkSession session, HudiTable table) {
    Optional<CatalogTable> entry = table.entry();
    Optional<String> query = ViewDefinition.queryOf(table.tableSchema().definition());
    StringBuilder text =
        new StringBuilder(query.isPresent() ? "CREATE MATERIALIZED VIEW " : "CREATE TABLE ");
    text.append(
        entry
            .map(known -> name(known.database()) + "." + name(known.identifier().table()))
            .orElse("hudi." + name(table.location())));
    text.append(
        query.isPresent()
            ? "\n"
            : list(
                Arrays.stream(DeclaredColumns.asWritten(table.tableSchema().columns()).fields())
                    .map(column -> field(column, " "))));
    text.append("USING hudi\n");
    List<FieldPath> partitions = table.tableSchema().partitionFields();
    Map<String, String> properties = ShownProperties.forCreate(ShownProperties.of(session, table));
    properties.values().removeIf(ShownProperties.REDACTED::equals);
    properties.remove(ClusterColumns.PROPERTY);
    if (partitions.stream().anyMatch(FieldPath::isNested)
        && table.tableSchema().hiddenPartitions().isEmpty()) {
      properties.putIfAbsent(
          TableProperties.PARTITION_FIELDS,
          String.join(",", table.tableSchema().definition().partitionFields()));
    } else {
      text.append(
          clause(
              "PARTITIONED BY",
              Arrays.stream(new DescribedTable(table).partitioning()).map(Transform::describe)));
    }
    text.append(
        clause("CLUSTER BY", ClusterColumns.of(table.tableSchema()).stream().map(FieldPath::sql)));
    entry
        .flatMap(known -> Scala.optional(known.comment()))
        .ifPresent(comment -> text.append("COMMENT ").append(literal(comment)).append('\n'));
    if (entry.filter(known -> known.tableType().equals(CatalogTableType.EXTERNAL())).isPresent()) {
      text.append("LOCATION ").append(literal(table.location())).append('\n');
    }
    return text.append("TBLPROPERTIES")
        .append(
            list(
                properties.entrySet().stream()
                    .map(
                        property ->
                            literal(property.getKey()) + " = " + literal(property.getValue()))))
        .append(query.map("AS "::concat).orElse(""))
        .toString();
  }

  /** Nothing without items. */
  private static String clause(String words, Stream<String> items) {
    StringJoiner clause = new StringJoiner(", ", words + " (", ")\n").setEmptyValue("");
    items.forEach(clause::add);
    return clause.toString();
  }

  private static String list(Stream<String> items) {
    return items.collect(Collectors.joining(",\n  ", " (\n  ", ")\n"));
  }

  private static String field(StructField field, String separator) {
    return name(field.name())
        + separator
        + type(field.dataType())
        + (field.nullable() ? "" : " NOT NULL")
        + ComputedColumns.clauseOf(field).map(clause -> " " + clause).orElse("")
        + Scala.optional(field.getCurrentDefaultValue())
            .map(value -> " DEFAULT " + value)
            .orElse("")
        + Scala.optional(field.getComment())
            .map(comment -> " COMMENT " + literal(comment))
            .orElse("");
  }

  /** Spark's own spelling leaves out NOT NULL in structs, and does not escape all of a comment. */
  private static String type(DataType type) {
    if (type instanceof StructType) {
      return Arrays.stream(((StructType) type).fields())
          .map(field -> field(field, ": "))
          .collect(Collectors.joining(", ", "STRUCT<", ">"));
    }
    if (type instanceof ArrayType) {
      return "ARRAY<" + type(((ArrayType) type).elementType()) + ">";
    }
    return type instanceof MapType
        ? "MAP<"
            + type(((MapType) type).keyType())
            + ", "
            + type(((MapType) type).valueType())
            + ">"
        : type.sql();
  }

  private static String name(String name) {
    return FieldPath.quoted(name);
  }

  private static String literal(String value) {
    return Exprs.text(value).sql();
  }
}
