package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.rules.Rule;

/** For statements that skip the parser, and that Spark refuses before an extension's rules run. */
public final class EarlyRules {
  private EarlyRules() {}

  /**
   * Puts the rule before Spark's rules for its session catalog, unless one of its class is there.
   */
  public static void install(SparkSession session, Rule<LogicalPlan> rule) {
    Analyzer analyzer = session.sessionState().analyzer();
    List<Rule<LogicalPlan>> rules = Scala.list(analyzer.extendedResolutionRules());
    if (rules.stream().noneMatch(rule.getClass()::isInstance)) {
      rules.add(0, rule);
      try {
        Field field = analyzer.getClass().getDeclaredField("extendedResolutionRules");
        field.setAccessible(true);
        field.set(analyzer, Scala.seq(rules));
      } catch (ReflectiveOperationException ignored) {
        // With a vendor's analyzer, Spark's refusal stays.
      }
    }
  }

  /** The CREATE of the same table, with other options for its write. */
  public static LogicalPlan asCreate(ReplaceTableAsSelect replace, Map<String, String> options) {
    return new CreateTableAsSelect(
        replace.name(),
        replace.partitioning(),
        replace.query(),
        replace.tableSpec(),
        Scala.immutable(options),
        false,
        false);
  }
}
