package io.hudisql.spark4.analysis;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.spark.procedure.Procedures;
import io.hudisql.spark.syntax.UnresolvedCall;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.CurrentNamespace$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedProcedure;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.Call;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;

/** Spark's own statements on procedures, where they name no catalog that has any. */
final class ProcedureStatements extends Rule<LogicalPlan> {
  private static final String NAMESPACE = "system";

  private final SparkSession session;

  ProcedureStatements(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof Call call
        && call.procedure() instanceof UnresolvedProcedure name
        && isOurs(Scala.list(name.nameParts()))) {
      List<Expression> given = Scala.list(call.args());
      return new UnresolvedCall(
          nameOf(Scala.list(name.nameParts())),
          given.stream()
              .map(
                  value ->
                      Optional.ofNullable(
                          value instanceof NamedArgumentExpression named ? named.key() : null))
              .toList(),
          given.stream()
              .map(value -> value instanceof NamedArgumentExpression named ? named.value() : value)
              .toList());
    }
    if (plan.nodeName().equals("DescribeProcedureCommand")) {
      // Spark 4.1 has a plain identifier here.
      Object given = plan.productElement(0);
      List<String> name =
          given instanceof UnresolvedIdentifier id
              ? Scala.list(id.nameParts())
              : given instanceof UnresolvedProcedure procedure
                  ? Scala.list(procedure.nameParts())
                  : List.of();
      if (!name.isEmpty() && isOurs(name)) {
        return new UnresolvedCall(
            "help", List.of(Optional.empty()), List.of(Exprs.text(nameOf(name))));
      }
    }
    return plan.nodeName().equals("ShowProceduresCommand")
            && plan.productElement(0) instanceof CurrentNamespace$
            && !(Catalogs.current(session) instanceof ProcedureCatalog)
        ? new TableAction(
            "SHOW PROCEDURES",
            plan.schema(),
            spark ->
                Procedures.names().stream()
                    .map(
                        name ->
                            RowFactory.create(
                                Catalogs.SESSION, List.of(NAMESPACE), NAMESPACE, name))
                    .toList())
        : plan;
  }

  private boolean isOurs(List<String> name) {
    return !(Catalogs.namedBy(session, name).orElseGet(() -> Catalogs.current(session))
        instanceof ProcedureCatalog);
  }

  private static String nameOf(List<String> name) {
    return name.get(name.size() - 1).toLowerCase(Locale.ROOT);
  }
}
