package io.hudisql.spark4.analysis;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.syntax.AddConstraint;
import io.hudisql.spark.syntax.DropConstraint;
import io.hudisql.table.error.ErrorClass;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * ADD and DROP CONSTRAINT as Spark 4.1 parses them: without a name, with ENFORCED, RELY or CASCADE,
 * or in a script. On a Hudi table they become our own nodes.
 */
public final class SparksConstraints extends Rule<LogicalPlan> {
  private static final String PLANS = "org.apache.spark.sql.catalyst.plans.logical.";
  private static final Set<String> NODES =
      Set.of(PLANS + "AddCheckConstraint", PLANS + "AddConstraint", PLANS + "DropConstraint");

  private final SparkSession session;

  public SparksConstraints(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return !NODES.contains(plan.getClass().getName())
        ? plan
        : nameIn(plan.collectLeaves().head())
            .filter(name -> TableLookup.finds(session, name))
            .map(name -> SparkErrors.whileAnalysing(() -> ours(plan, name)))
            .orElse(plan);
  }

  private static Optional<List<String>> nameIn(LogicalPlan table) {
    if (table instanceof UnresolvedTable named) {
      return Optional.of(Scala.list(named.multipartIdentifier()));
    }
    return table instanceof UnresolvedRelation named
        ? Optional.of(Scala.list(named.multipartIdentifier()))
        : Optional.empty();
  }

  private static LogicalPlan ours(LogicalPlan plan, List<String> table) {
    if (plan.nodeName().equals("DropConstraint")) {
      // Nothing depends on a CHECK constraint, so CASCADE and RESTRICT mean the same.
      return new DropConstraint(
          Parsing.relation(table),
          text(plan, "name"),
          (Boolean) Scala.field(plan, "ifExists").orElseThrow());
    }
    Object check =
        Scala.field(plan, "checkConstraint")
            .orElseThrow(
                () ->
                    ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                        "add a PRIMARY KEY, UNIQUE or FOREIGN KEY constraint",
                        String.join(".", table),
                        "only CHECK can be added. The key is declared when the table is created"));
    String name = text(check, "name");
    if (Scala.field(check, "userProvidedCharacteristic")
        .flatMap(given -> Scala.field(given, "enforced"))
        .filter(Boolean.FALSE::equals)
        .isPresent()) {
      throw ErrorClass.HUDI_INVALID_CONSTRAINT.with(
          name, String.join(".", table), "every statement enforces it, so leave out NOT ENFORCED");
    }
    return new AddConstraint(Parsing.relation(table), name, text(check, "condition"));
  }

  private static String text(Object owner, String field) {
    return (String) Scala.field(owner, field).orElseThrow();
  }
}
