package io.hudisql.spark.compat;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;

/** The parts of {@link Exprs} that Spark has spelled in this way since 3.0. */
final class Constructors {
  private Constructors() {}

  static Alias alias(
      Expression value,
      String name,
      ExprId id,
      List<String> qualifier,
      @Nullable Metadata metadata) {
    return new Alias(
        value, name, id, Scala.seq(qualifier), Scala.option(metadata), Scala.emptySeq());
  }

  static Expression cast(Expression value, DataType type, String timeZone, boolean strict) {
    return new Cast(value, type, Scala.option(timeZone), EvalMode.fromBoolean(strict));
  }

  static SortOrder order(Expression value, SortDirection direction) {
    return new SortOrder(value, direction, direction.defaultNullOrdering(), Scala.emptySeq());
  }

  static Expression replacement(RuntimeReplaceable function) {
    return function.replacement();
  }

  /** What a cast or an overflow check is around, if it cannot change that value. */
  static Optional<Expression> unchangedInput(Expression expression) {
    if (expression instanceof CheckOverflowInTableInsert) {
      return Optional.of(((CheckOverflowInTableInsert) expression).child());
    }
    return expression instanceof Cast && isExact((Cast) expression)
        ? Optional.of(((Cast) expression).child())
        : Optional.empty();
  }

  private static boolean isExact(Cast cast) {
    DataType from = cast.child().dataType();
    DataType to = cast.dataType();
    boolean integral = from instanceof IntegralType && to instanceof IntegralType;
    return from.sameType(to) || (integral && (cast.ansiEnabled() || Cast.canUpCast(from, to)));
  }
}
