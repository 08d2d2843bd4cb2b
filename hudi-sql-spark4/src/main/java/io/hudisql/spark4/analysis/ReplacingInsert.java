package io.hudisql.spark4.analysis;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.lit;

import io.hudisql.planner.analysis.RowExpressions;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.collection.Seq;

/** INSERT INTO ... REPLACE, which removes some of the table's rows and adds the query's. */
final class ReplacingInsert {
  private final SparkSession session;
  private final Target target;
  private final LogicalPlan query;
  private final LogicalPlan rows;

  ReplacingInsert(
      SparkSession session, Target named, LogicalPlan query, List<String> listed, boolean byName) {
    this.session = session;
    // The query may read the table too.
    this.target = named.newInstance();
    this.query = query;
    rows = new InsertedRows(session, target).align(query, listed, byName, Map.of());
  }

  @SuppressWarnings("unchecked")
  RowStatement statement(Object criteria) {
    String kind = criteria.getClass().getSimpleName();
    Object given = ((scala.Product) criteria).productElement(0);
    return switch (kind) {
      case "InsertReplaceWhere" ->
          Inserts.replaceWhere(
              target, rows, resolved((Expression) given, table(criteria), "REPLACE WHERE"));
      case "InsertReplaceOn" ->
          matching(
              resolved(
                  (Expression) given,
                  Plans.join(
                      table(criteria), Plans.empty(Plans.output(query)), "inner", Exprs.TRUE),
                  "REPLACE ON"));
      case "InsertReplaceUsing" ->
          matching(Exprs.and(Scala.stream((Seq<String>) given).map(this::isEqualIn).toList()));
      default ->
          throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
              "run " + kind, target.table().name(), "use MERGE");
    };
  }

  /** The table's columns, under its alias or else its name. */
  private LogicalPlan table(Object criteria) {
    List<String> qualifier =
        Scala.field(criteria, "tableAliasOpt")
            .map(alias -> List.of((String) alias))
            .or(
                () ->
                    HudiTable.from(target.table())
                        .entry()
                        .map(entry -> Scala.list(entry.identifier().nameParts())))
            .orElse(List.of());
    return Plans.empty(
        target.columns().stream()
            .map(column -> column.withQualifier(Scala.seq(qualifier)))
            .toList());
  }

  private Expression resolved(Expression condition, LogicalPlan scope, String clause) {
    LogicalPlan analysed = Plans.prepare(session, Plans.where(condition, scope)).analyzed();
    if (!(analysed instanceof Filter filter)) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "use " + condition.sql() + " in " + clause, target.table().name(), "use MERGE");
    }
    return RowExpressions.condition(
        CommonExpressions.spelledOut(filter.condition()), clause, target);
  }

  private Expression isEqualIn(String name) {
    int column = FieldPath.indexOf(target.schema().columns(), name);
    if (column < 0) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "REPLACE USING", name + " is no column of " + target.table().name());
    }
    return resolved(
        Exprs.equal(target.columns().get(column), Plans.output(rows).get(column)),
        Plans.join(
            Plans.empty(target.columns()), Plans.empty(Plans.output(rows)), "inner", Exprs.TRUE),
        "REPLACE USING");
  }

  /** A MERGE in which each of the query's rows appears twice: to delete, and to be inserted. */
  private RowStatement matching(Expression condition) {
    LogicalPlan source =
        QueryPlans.of(
            QueryPlans.dataset(session, withQueryColumns(rows, condition))
                .select(col("*"), explode(array(lit(true), lit(false)))));
    Attribute deletes = source.output().last();
    return new RowStatement("INSERT REPLACE", target)
        .withSource(source, Exprs.and(deletes, condition))
        .withClauses(
            List.of(
                new Clause(When.MATCHED, Exprs.TRUE, Action.DELETE),
                new Clause(
                    When.NOT_MATCHED, Exprs.not(deletes), Action.INSERT, Plans.output(rows))));
  }

  /** Passes what the condition reads of the query through the projections above it. */
  private LogicalPlan withQueryColumns(LogicalPlan plan, Expression condition) {
    if (plan == query) {
      return plan;
    }
    List<NamedExpression> columns = Scala.list(((Project) plan).projectList());
    Plans.output(query).stream()
        .filter(
            column -> condition.references().contains(column) && !plan.outputSet().contains(column))
        .forEach(columns::add);
    return Plans.project(columns, withQueryColumns(plan.children().head(), condition));
  }
}
