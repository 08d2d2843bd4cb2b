package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Raise;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Formula;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.error.ErrorClass;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A table's CHECK constraints. */
public final class Constraints {

  private Constraints() {}

  /** Each constraint's condition, by name. */
  public static Map<String, String> of(Definition table) {
    Map<String, String> constraints = new TreeMap<>();
    table
        .settings()
        .declarations()
        .forEach(
            (key, condition) -> {
              if (key.startsWith(Declarations.CONSTRAINT)) {
                constraints.put(key.substring(Declarations.CONSTRAINT.length()), condition);
              }
            });
    return constraints;
  }

  /** For each constraint, the test that a row breaks it, with the failure to raise then. */
  public static Map<Expression, Expression> violations(Target target, List<Expression> row) {
    Map<Expression, Expression> violations = new LinkedHashMap<>();
    of(target.schema().definition())
        .forEach(
            (name, sql) -> {
              Expression condition =
                  Exprs.rewrite(
                      resolve(target.columns(), sql),
                      part ->
                          part instanceof Attribute
                              ? row.get(indexOf(target, (Attribute) part))
                              : part);
              violations.put(
                  Exprs.not(condition),
                  new Raise(
                      DataTypes.IntegerType,
                      ErrorClass.HUDI_CHECK_VIOLATION,
                      Arrays.asList(target.table().name(), name, sql)));
            });
    return violations;
  }

  /** Fails unless every session would give the condition one value for one row. */
  public static void check(String table, StructType columns, String name, String sql) {
    List<AttributeReference> row = Exprs.attributes(columns);
    Expression condition = resolve(row, sql);
    if (!Exprs.isFunctionOf(condition, row) || Exprs.contains(condition, Formula::isOfTheSession)) {
      throw ErrorClass.HUDI_INVALID_CONSTRAINT.with(
          name,
          table,
          "its condition must depend on the row alone, with no subquery, random value, variable or user-defined function");
    }
  }

  /** A condition over these columns. */
  public static Expression resolve(List<AttributeReference> columns, String sql) {
    SparkSession session = SparkSession.active();
    LogicalPlan filter = Plans.where(Exprs.parse(session, sql), Plans.empty(columns));
    // Spark 4 puts a projection above a filter that calls a function defined in SQL.
    LogicalPlan analysed = Plans.prepare(session, filter).analyzed();
    return ((Filter) (analysed instanceof Filter ? analysed : analysed.children().head()))
        .condition();
  }

  private static int indexOf(Target target, Attribute column) {
    return FieldPath.indexOf(target.schema().columns(), column.name());
  }
}
