package io.hudisql.spark.syntax;

import io.hudisql.parser.Call;
import io.hudisql.parser.Explain;
import io.hudisql.parser.Statement;
import io.hudisql.parser.TableCommand;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.procedure.Procedures;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.DescribeColumn;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** Tells our statements from those that Delta, Iceberg or Spark spell the same way. */
final class Ownership {
  private final SparkSession session;

  Ownership(SparkSession session) {
    this.session = session;
  }

  /** False where another parser, if it knows the statement, has the better claim. */
  boolean isSurelyOurs(Statement statement, CommandPlans plans) throws ParseException {
    if (statement instanceof Explain) {
      return isSurelyOurs(((Explain) statement).statement(), plans);
    }
    if (statement instanceof Call) {
      Call call = (Call) statement;
      boolean known = Procedures.exists(CommandPlans.procedureName(call));
      return known && !SparkAdapter.LINE.namesProcedureCatalog(session, call.procedure().parts());
    }
    return !(statement instanceof TableCommand)
        || plans
            .tableName((TableCommand) statement)
            .map(name -> TableLookup.finds(session, name))
            .orElse(true);
  }

  /**
   * For a statement that was taken before its table had a name: the other parser's plan, if that
   * knows IDENTIFIER(...) there and the table is not ours.
   */
  Optional<LogicalPlan> othersClaim(List<String> name, Supplier<Optional<LogicalPlan>> others) {
    if (TableLookup.finds(session, name)) {
      return Optional.empty();
    }
    Expression text = Exprs.text(Parsing.column(name).sql());
    return others
        .get()
        .filter(
            plan -> plan.containsPattern(TreePattern.UNRESOLVED_IDENTIFIER()) || isOn(plan, name))
        .map(
            plan ->
                plan.mapChildren(
                    Scala.function(table -> table.mapExpressions(Scala.function(given -> text)))));
  }

  /** From 4.1 on, Spark's parser reads the name itself. */
  private static boolean isOn(LogicalPlan plan, List<String> name) {
    return Scala.<LogicalPlan>stream(plan.children())
        .filter(UnresolvedTable.class::isInstance)
        .anyMatch(
            table -> Scala.list(((UnresolvedTable) table).multipartIdentifier()).equals(name));
  }

  /** Spark reads {@code DESCRIBE HISTORY t} as column t of a table called history. */
  boolean isMisread(LogicalPlan plan) {
    if (SparkAdapter.LINE.isCallWithoutCatalog(session, plan)) {
      return true;
    }
    if (!(plan instanceof DescribeColumn)) {
      return false;
    }
    UnresolvedTableOrView table = (UnresolvedTableOrView) ((DescribeColumn) plan).relation();
    return table.multipartIdentifier().size() == 1
        && !session.catalog().tableExists(table.multipartIdentifier().head());
  }
}
