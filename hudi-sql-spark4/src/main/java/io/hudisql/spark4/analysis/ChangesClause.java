package io.hudisql.spark4.analysis;

import io.hudisql.core.history.Versions;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.history.TableChanges;
import io.hudisql.spark.history.VersionRange;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DataTypes;

/**
 * Spark 4.2's {@code t CHANGES FROM ...} and {@code read().changes(t)}, as {@code table_changes}.
 */
final class ChangesClause extends Rule<LogicalPlan> {
  /** The options that Spark has already read. */
  private static final String KNOWN =
      "(?i)(start|end)ing(Version|Timestamp|BoundInclusive)|deduplicationMode|computeUpdates";

  private final SparkSession session;

  ChangesClause(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        Scala.rule(
            node ->
                node.nodeName().equals("RelationChanges")
                        && node.productElement(0) instanceof UnresolvedRelation table
                        && TableLookup.finds(session, Scala.list(table.multipartIdentifier()))
                    ? SparkErrors.whileAnalysing(() -> changes(table, node.productElement(1)))
                    : node));
  }

  private LogicalPlan changes(UnresolvedRelation named, Object context) throws IOException {
    refuseIf(named.isStreaming(), "stream CHANGES", named, "use read_new");
    refuseIf(
        Scala.field(context, "deduplicationMode").orElseThrow().toString().equals("NET_CHANGES"),
        "read CHANGES as netChanges",
        named,
        "leave deduplicationMode out, or use read_new");
    for (String option : named.options().asCaseSensitiveMap().keySet()) {
      refuseIf(
          !option.matches(KNOWN), "read CHANGES with the option " + option, named, "leave it out");
    }
    HudiTable table =
        TableLookup.of(session, Scala.list(named.multipartIdentifier()), "CHANGES").load();
    VersionRange range = new VersionRange(new Versions(table.snapshot()));
    Object given = Scala.field(context, "range").orElseThrow();
    boolean afterStart = isExclusive(given, "starting");
    boolean beforeEnd = isExclusive(given, "ending");
    bound(given, "startingVersion")
        .map(String.class::cast)
        .ifPresent(afterStart ? range::afterVersion : range::fromVersion);
    bound(given, "endingVersion")
        .map(String.class::cast)
        .ifPresent(beforeEnd ? range::beforeVersion : range::toVersion);
    // Versions are timed in milliseconds.
    bound(given, "startingTimestamp")
        .ifPresent(micros -> range.fromTime(time((Long) micros + (afterStart ? 1000 : 999))));
    bound(given, "endingTimestamp")
        .ifPresent(micros -> range.toTime(time((Long) micros - (beforeEnd ? 1 : 0))));
    return QueryPlans.aliased(
        Scala.list(named.multipartIdentifier()), new TableChanges(table, range).plan(session));
  }

  private static Optional<?> bound(Object range, String name) {
    return Scala.field(range, name)
        .flatMap(value -> value instanceof Optional<?> end ? end : Optional.of(value));
  }

  private static boolean isExclusive(Object range, String end) {
    return Scala.field(range, end + "BoundInclusive").equals(Optional.of(false));
  }

  private static Expression time(long micros) {
    return Exprs.literal(micros - Math.floorMod(micros, 1000), DataTypes.TimestampType);
  }

  private static void refuseIf(
      boolean refused, String action, UnresolvedRelation table, String remedy) {
    if (refused) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(action, table.tableName(), remedy);
    }
  }
}
