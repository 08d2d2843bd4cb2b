package io.hudisql.spark.view;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.jspecify.annotations.Nullable;
import scala.Product;

/** Refuses what a view's query could mean only in the session that created it. */
final class Temporaries {
  private Temporaries() {}

  /** Named queries and subqueries are no children of a parsed plan, so it walks all fields. */
  static void refuseInParsed(SparkSession session, String view, @Nullable Object part) {
    if (part instanceof UnresolvedFunction) {
      List<String> name = Scala.list(((UnresolvedFunction) part).nameParts());
      if (name.size() == 1 && Catalogs.isTemporaryFunction(session, name.get(0))) {
        throw refused(view, "the temporary function " + name.get(0));
      }
    }
    if (part instanceof Expression
        && ((Expression) part).nodeName().matches("(Named|Pos)Parameter")) {
      throw refused(view, "a parameter marker");
    }
    scala.collection.Iterator<?> fields =
        part instanceof scala.collection.Iterable
            ? ((scala.collection.Iterable<?>) part).iterator()
            : part instanceof Product ? ((Product) part).productIterator() : null;
    while (fields != null && fields.hasNext()) {
      refuseInParsed(session, view, fields.next());
    }
  }

  static void refuseInAnalysed(String view, LogicalPlan query) {
    Plans.forEachNode(
        query,
        node -> {
          if (node instanceof View && ((View) node).isTempView()) {
            throw refused(view, "the temporary view " + ((View) node).desc().identifier().table());
          }
          for (Expression value : Scala.list(node.expressions())) {
            if (Exprs.contains(value, part -> part.nodeName().equals("VariableReference"))) {
              throw refused(view, "a session variable");
            }
          }
        });
  }

  private static HudiSqlException refused(String view, String what) {
    return ErrorClass.HUDI_INVALID_VIEW.with(
        view, "its query uses " + what + ", which other sessions lack");
  }
}
