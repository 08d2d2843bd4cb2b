package io.hudisql.spark.analysis;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.spark.compat.DmlPlans;
import io.hudisql.spark.compat.ShieldedTarget;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.syntax.PendingTarget;
import io.hudisql.table.error.ErrorClass;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds the Hudi table that a statement changes, which it may name by a view of all of it. */
final class TargetAnalysis implements StatementRule {
  private final SparkSession session;

  TargetAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof PendingTarget && node.childrenResolved()) {
      LogicalPlan named = ((PendingTarget) node).child();
      return Optional.of(hudiTable(named).<LogicalPlan>map(ShieldedTarget::new).orElse(named));
    }
    if (node instanceof InsertIntoStatement
        && ((InsertIntoStatement) node).table() instanceof PendingTarget) {
      InsertIntoStatement insert = (InsertIntoStatement) node;
      LogicalPlan name = ((PendingTarget) insert.table()).child();
      return Optional.of(
          DmlPlans.withTable(
              insert, hudiTable(Plans.prepare(session, name).analyzed()).orElse(name)));
    }
    return Optional.empty();
  }

  /** The table under the names by which the statement knows it; nothing for another format. */
  static Optional<LogicalPlan> hudiTable(LogicalPlan named) {
    if (named instanceof SubqueryAlias) {
      return hudiTable(((SubqueryAlias) named).child())
          .map(table -> named.withNewChildren(Scala.seqOf(table)));
    }
    if (!(named instanceof View)) {
      return HudiTable.of(named).map(table -> named);
    }
    for (LogicalPlan leaf : Scala.list(named.collectLeaves())) {
      Optional<HudiTable> table = HudiTable.of(leaf);
      if (table.isPresent()) {
        if (!showsAll(named, table.get().tableSchema().shownColumns())) {
          throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
              "change rows through the view " + ((View) named).desc().identifier().table(),
              table.get().name(),
              "only a view of SELECT * from the table can stand for it. Name the table itself");
        }
        // In a query, the columns have lost the lengths of CHAR and VARCHAR.
        DataSourceV2Relation read = (DataSourceV2Relation) leaf;
        return Optional.of(
            SparkCall.NEW_RELATION.<LogicalPlan>call(
                read.table(), read.catalog(), read.identifier(), read.options()));
      }
    }
    return Optional.empty();
  }

  /** Whether the plan gives each row of a table with these columns, as it is. */
  private static boolean showsAll(LogicalPlan plan, StructType columns) {
    if (plan.output().size() != columns.length()) {
      return false;
    }
    if (plan.children().isEmpty()) {
      return true;
    }
    LogicalPlan child = plan.children().head();
    if (!(plan instanceof View || plan instanceof SubqueryAlias || plan instanceof Project)
        || !showsAll(child, columns)) {
      return false;
    }
    if (!(plan instanceof Project)) {
      return true;
    }
    List<NamedExpression> values = Scala.list(((Project) plan).projectList());
    List<Attribute> inputs = Plans.output(child);
    return IntStream.range(0, values.size())
        .allMatch(i -> passesOn(values.get(i), inputs.get(i), columns.fields()[i]));
  }

  private static boolean passesOn(NamedExpression shown, Attribute input, StructField column) {
    Expression value = shown instanceof Alias ? ((Alias) shown).child() : (Expression) shown;
    return shown.name().equalsIgnoreCase(column.name())
        && value.dataType().sameType(input.dataType())
        && (Exprs.bare(value).semanticEquals(input)
            || value.semanticEquals(
                CharVarcharUtils.addPaddingForScan(input.withMetadata(column.metadata()))));
  }
}
