package io.hudisql.spark.syntax;

import io.hudisql.parser.TableLayout;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.PartitionTransform.Kind;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.compat.ParsedTable;
import io.hudisql.table.definition.AvroNames;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.types.IntegralType;

/**
 * Gets a new Hudi table's layout past Spark, which knows only plain partition columns in the
 * session's catalog. A transform goes as a column that is named by its text, and CLUSTER BY as the
 * property that Spark 4 makes of it.
 */
public final class LayoutClauses {
  private static final String IDENTITY = "identity";
  private static final String BUCKET = "bucket";

  /** What Delta's parser makes of CLUSTER BY on Spark 3.5, for a table of any format. */
  private static final String DELTAS_CLUSTERING = "temp_cluster_by";

  private LayoutClauses() {}

  private static Optional<ParsedTable> ours(SparkSession session, LogicalPlan parsed) {
    return ParsedTable.of(parsed)
        .filter(table -> table.provider().filter(HudiEntries::isHudi).isPresent())
        .filter(table -> table.isInSessionCatalog(session));
  }

  /** The statement with that CLUSTER BY, if any; nothing if its table is of another format. */
  static Optional<LogicalPlan> clustered(
      SparkSession session, LogicalPlan parsed, List<List<String>> columns) {
    if (parsed instanceof ExplainCommand) {
      ExplainCommand explain = (ExplainCommand) parsed;
      return clustered(session, explain.logicalPlan(), columns)
          .map(plan -> DdlPlans.explaining(explain, plan));
    }
    return ours(session, parsed)
        .map(
            table -> {
              Map<String, String> properties = table.properties();
              if (!columns.isEmpty()) {
                properties.put(ClusterColumns.PROPERTY, ClusterColumns.json(columns));
              }
              return table.withProperties(properties);
            });
  }

  /** For a statement as it leaves the parser. */
  static LogicalPlan ofSql(SparkSession session, LogicalPlan parsed) {
    if (!(parsed instanceof V2CreateTablePlan) || !ours(session, parsed).isPresent()) {
      return parsed;
    }
    V2CreateTablePlan create = (V2CreateTablePlan) parsed;
    List<Transform> layout = Scala.list(create.partitioning());
    List<List<String>> clustering =
        layout.stream()
            .filter(part -> part.name().equals(DELTAS_CLUSTERING))
            .flatMap(part -> Arrays.stream(part.references()))
            .map(column -> Arrays.asList(column.fieldNames()))
            .collect(Collectors.toList());
    layout.removeIf(part -> part.name().equals(DELTAS_CLUSTERING));
    boolean endsInIndex =
        !layout.isEmpty()
            && layout.get(layout.size() - 1).name().endsWith(BUCKET)
            && textOf(parsed.origin()).filter(TableLayout::hasClusteredBy).isPresent();
    nameTransforms(layout.subList(0, layout.size() - (endsInIndex ? 1 : 0)));
    return clustered(session, with(create, layout), clustering).get();
  }

  /** Only the statement's own, where it stands in a script. */
  private static Optional<String> textOf(Origin place) {
    return Scala.optional(place.sqlText())
        .map(
            sql ->
                sql.substring(
                    Math.min(
                        sql.length(), (Integer) Scala.optional(place.startIndex()).orElse(0))));
  }

  /** For a Hudi table that {@code writeTo} defines, which has no CLUSTERED BY. */
  public static LogicalPlan ofWriter(V2CreateTablePlan create) {
    List<Transform> layout = Scala.list(create.partitioning());
    nameTransforms(layout);
    return with(create, layout);
  }

  private static LogicalPlan with(V2CreateTablePlan create, List<Transform> layout) {
    return (LogicalPlan)
        (layout.equals(Scala.list(create.partitioning()))
            ? create
            : create.withPartitioning(Scala.seq(layout)));
  }

  private static void nameTransforms(List<Transform> layout) {
    layout.replaceAll(
        part ->
            part.name().equals("cluster_by")
                ? part
                : Expressions.identity("`" + textOf(part).replace("`", "``") + "`"));
  }

  private static String textOf(Transform transform) {
    NamedReference[] columns = transform.references();
    String column = columns.length == 1 ? AvroNames.of(Arrays.asList(columns[0].fieldNames())) : "";
    if (transform.name().equals(IDENTITY) && transform.arguments().length == 1) {
      return column;
    }
    Kind kind =
        Kind.named(transform.name())
            .orElseThrow(
                () ->
                    PartitionTransform.invalid(
                        transform.describe(),
                        "use years, months, days, hours, truncate or bucket"));
    long amount =
        Arrays.stream(transform.arguments())
            .filter(Literal.class::isInstance)
            .map(argument -> (Literal<?>) argument)
            .filter(number -> number.dataType() instanceof IntegralType)
            .mapToLong(number -> ((Number) number.value()).longValue())
            .sum();
    if (columns.length != 1
        || transform.arguments().length != (kind.takesAmount() ? 2 : 1)
        || (kind.takesAmount() && (amount < 1 || amount > Integer.MAX_VALUE))) {
      throw PartitionTransform.invalid(
          transform.describe(),
          "it takes one column" + (kind.takesAmount() ? " and a positive INT" : ""));
    }
    return kind.text((int) amount, column);
  }
}
