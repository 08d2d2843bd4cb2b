package io.hudisql.spark.syntax;

import io.hudisql.parser.TableLayout;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.PartitionTransform.Kind;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.compat.ParsedTable;
import io.hudisql.table.definition.AvroNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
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
 * property that Spark 4 makes of it. From SQL those names go in a property too, since Hudi's own
 * extension would look for such columns.
 */
public final class LayoutClauses {
  /** Also says that the statement was seen here, which Spark 4.1 does not keep the text to tell. */
  private static final String PARTITIONS = "hudi-sql.partitioned.by";

  private static final String CLUSTERING = "cluster_by";
  private static final String IDENTITY = "identity";
  private static final String BUCKET = "bucket";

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
    ParsedTable table =
        parsed instanceof V2CreateTablePlan ? ours(session, parsed).orElse(null) : null;
    if (table == null || table.properties().containsKey(PARTITIONS)) {
      return parsed;
    }
    List<Transform> layout = Scala.list(((V2CreateTablePlan) parsed).partitioning());
    if (layout.stream().allMatch(part -> part.name().equals(IDENTITY))) {
      return parsed;
    }
    Map<String, String> properties = table.properties();
    List<String> partitions = new ArrayList<>();
    List<Transform> left = new ArrayList<>();
    for (Iterator<Transform> parts = layout.iterator(); parts.hasNext(); ) {
      Transform part = parts.next();
      // Delta's parser makes a temp_cluster_by on Spark 3.5, for a table of any format.
      if (part.name().endsWith(CLUSTERING)) {
        properties.put(
            ClusterColumns.PROPERTY,
            ClusterColumns.json(
                Arrays.stream(part.references())
                    .map(column -> Arrays.asList(column.fieldNames()))
                    .collect(Collectors.toList())));
      } else if (part.name().endsWith(BUCKET)
          && !parts.hasNext()
          && textOf(parsed.origin()).map(TableLayout::hasClusteredBy).orElse(true)) {
        left.add(part);
      } else {
        partitions.add(textOf(part));
      }
    }
    properties.put(PARTITIONS, ClusterColumns.json(Collections.singletonList(partitions)));
    return with((V2CreateTablePlan) table.withProperties(properties), left);
  }

  /** The description that Spark has made of such a statement, with its partitions. */
  public static CatalogTable restored(CatalogTable wanted) {
    Map<String, String> properties = Scala.map(wanted.properties());
    String partitions = properties.remove(PARTITIONS);
    return partitions == null
        ? wanted
        : CatalogTables.withPartitions(wanted, ClusterColumns.parse(partitions).get(0), properties);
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
  public static LogicalPlan ofWriter(CreateTableAsSelect create) {
    List<Transform> layout = Scala.list(create.partitioning());
    if (!create.tableSpec().properties().contains(PARTITIONS)) {
      layout.replaceAll(
          part ->
              part.name().equals(CLUSTERING)
                  ? part
                  : Expressions.identity(FieldPath.quoted(textOf(part))));
    }
    return with(create, layout);
  }

  private static LogicalPlan with(V2CreateTablePlan create, List<Transform> layout) {
    return (LogicalPlan)
        (layout.equals(Scala.list(create.partitioning()))
            ? create
            : create.withPartitioning(Scala.seq(layout)));
  }

  /** As a table's description lists it among the partition columns. */
  public static String textOf(Transform transform) {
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
