package io.hudisql.planner.analysis;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;

/** Checks the expressions that a statement evaluates for one row at a time. */
public final class RowExpressions {
  private RowExpressions() {}

  public static Expression condition(Expression condition, String place, Target target) {
    if (condition.dataType() instanceof NullType) {
      return Exprs.literal(null, DataTypes.BooleanType);
    }
    if (!(condition.dataType() instanceof BooleanType)) {
      throw refusal(
          condition,
          place,
          target,
          "a condition must be BOOLEAN, not " + condition.dataType().sql());
    }
    return check(condition, place, target);
  }

  public static Expression check(Expression expression, String place, Target target) {
    if (Exprs.contains(
        expression,
        part ->
            part instanceof AggregateExpression
                || part instanceof WindowExpression
                || part instanceof Generator)) {
      throw refusal(
          expression,
          place,
          target,
          "aggregates, windows and generators belong in a subquery or in the source");
    }
    return expression;
  }

  private static HudiSqlException refusal(
      Expression expression, String place, Target target, String reason) {
    return ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
        "use " + expression.sql() + " in " + place, target.table().name(), reason);
  }
}
