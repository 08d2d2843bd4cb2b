package io.hudisql.spark.compat;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** The parts of {@link Exprs} that Spark 2.4 spells in its own way. */
final class Constructors {
  private Constructors() {}

  static Alias alias(
      Expression value,
      String name,
      ExprId id,
      List<String> qualifier,
      @Nullable Metadata metadata) {
    return new Alias(value, name, id, Scala.seq(qualifier), Scala.option(metadata));
  }

  static Expression cast(Expression value, DataType type, String timeZone, boolean strict) {
    DataType from = value.dataType();
    if (from instanceof NullType) {
      return Exprs.literal(null, type);
    }
    boolean safe = from.sameType(type) || type instanceof StringType || widens(from, type);
    return strict && !safe
        ? new CheckedCast(value, type, timeZone)
        : new Cast(value, type, Scala.option(timeZone));
  }

  private static boolean widens(DataType from, DataType to) {
    if (to instanceof DecimalType) {
      return ((DecimalType) to).isWiderThan(from);
    }
    return from instanceof NumericType
        && (to instanceof FractionalType
            || (from instanceof IntegralType
                && to instanceof IntegralType
                && from.defaultSize() <= to.defaultSize()));
  }

  static SortOrder order(Expression value, SortDirection direction) {
    return new SortOrder(
        value, direction, direction.defaultNullOrdering(), Scala.<Expression>emptySeq().toSet());
  }

  static Expression replacement(RuntimeReplaceable function) {
    return ((Expression) function).children().head();
  }

  /** What a cast is around, if it cannot change that value. */
  static Optional<Expression> unchangedInput(Expression expression) {
    if (!(expression instanceof Cast || expression instanceof CheckedCast)) {
      return Optional.empty();
    }
    Expression input = expression.children().head();
    DataType from = input.dataType();
    DataType to = expression.dataType();
    boolean integral = from instanceof IntegralType && to instanceof IntegralType;
    return from.sameType(to)
            || (integral && (expression instanceof CheckedCast || widens(from, to)))
        ? Optional.of(input)
        : Optional.empty();
  }
}
