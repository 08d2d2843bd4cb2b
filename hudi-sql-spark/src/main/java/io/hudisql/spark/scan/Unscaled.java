package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.Arithmetic;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;

/** An exact number as a long without its decimal point, where its size is known to allow that. */
final class Unscaled {
  final Expression digits;
  final int scale;

  /** No value of {@link #digits} is further from zero. */
  final BigInteger bound;

  private Unscaled(Expression digits, int scale, BigInteger bound) {
    this.digits = digits;
    this.scale = scale;
    this.bound = bound;
  }

  /**
   * Nothing if any step may round, or outgrow its type or a long.
   *
   * @param bounds how far from zero a column's values lie, without their decimal point
   */
  static Optional<Unscaled> of(Expression value, Function<Attribute, Optional<BigInteger>> bounds) {
    DataType type = value.dataType();
    if (!(type instanceof DecimalType || type instanceof IntegralType)) {
      return Optional.empty();
    }
    int scale = type instanceof DecimalType ? ((DecimalType) type).scale() : 0;
    BigInteger most =
        type instanceof DecimalType
            ? BigInteger.TEN.pow(((DecimalType) type).precision()).subtract(BigInteger.ONE)
            : BigInteger.ONE.shiftLeft(type.defaultSize() * Byte.SIZE - 1);
    Optional<Unscaled> result;
    if (value instanceof Literal) {
      result = constant(((Literal) value).value());
    } else if (type instanceof IntegralType || value instanceof Attribute) {
      BigInteger known =
          value instanceof Attribute ? bounds.apply((Attribute) value).orElse(most) : most;
      Expression digits =
          type instanceof DecimalType
              ? Arithmetic.unscaled(value)
              : Exprs.cast(value, DataTypes.LongType, "UTC", true);
      result = Optional.of(new Unscaled(digits, scale, known));
    } else {
      result = computed(value, scale, part -> of(part, bounds));
    }
    return result
        .flatMap(exact -> exact.at(scale))
        .filter(exact -> exact.bound.compareTo(most) <= 0);
  }

  private static Optional<Unscaled> constant(@Nullable Object value) {
    if (value == null) {
      return Optional.of(new Unscaled(Exprs.literal(null, DataTypes.LongType), 0, BigInteger.ZERO));
    }
    BigDecimal number =
        value instanceof Decimal
            ? ((Decimal) value).toJavaBigDecimal()
            : BigDecimal.valueOf(((Number) value).longValue());
    BigInteger digits = number.unscaledValue();
    return Optional.of(
        new Unscaled(Exprs.literal(digits.longValue()), number.scale(), digits.abs()));
  }

  private static Optional<Unscaled> computed(
      Expression value, int scale, Function<Expression, Optional<Unscaled>> exact) {
    List<Expression> parts = Scala.list(value.children());
    if (value instanceof Cast) {
      return exact.apply(parts.get(0));
    }
    if (value instanceof If || value instanceof CaseWhen) {
      return chosen(value, scale, exact);
    }
    if (!(value instanceof Multiply || value instanceof Add || value instanceof Subtract)) {
      return Optional.empty();
    }
    Function<Expression, Optional<Unscaled>> operand =
        value instanceof Multiply ? exact : part -> exact.apply(part).flatMap(it -> it.at(scale));
    return operand
        .apply(parts.get(0))
        .flatMap(left -> operand.apply(parts.get(1)).map(right -> left.joined(value, right)));
  }

  private Unscaled joined(Expression operator, Unscaled other) {
    if (operator instanceof Multiply) {
      return new Unscaled(
          Arithmetic.times(digits, other.digits), scale + other.scale, bound.multiply(other.bound));
    }
    return new Unscaled(
        operator instanceof Add
            ? Arithmetic.plus(digits, other.digits)
            : Arithmetic.minus(digits, other.digits),
        scale,
        bound.add(other.bound));
  }

  /** Its children are conditions and results. */
  private static Optional<Unscaled> chosen(
      Expression choice, int scale, Function<Expression, Optional<Unscaled>> exact) {
    List<Expression> parts = Scala.list(choice.children());
    BigInteger bound = BigInteger.ZERO;
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i).dataType() instanceof DecimalType) {
        Unscaled result = exact.apply(parts.get(i)).flatMap(it -> it.at(scale)).orElse(null);
        if (result == null) {
          return Optional.empty();
        }
        parts.set(i, result.digits);
        bound = bound.max(result.bound);
      }
    }
    return Optional.of(new Unscaled(choice.withNewChildren(Scala.seq(parts)), scale, bound));
  }

  /** The same number with this many decimals, if that is exact and fits a long. */
  private Optional<Unscaled> at(int newScale) {
    if (newScale < scale || newScale - scale > Decimal.MAX_LONG_DIGITS()) {
      return Optional.empty();
    }
    BigInteger factor = BigInteger.TEN.pow(newScale - scale);
    Expression scaled =
        newScale == scale ? digits : Arithmetic.times(digits, Exprs.literal(factor.longValue()));
    return Optional.of(new Unscaled(scaled, newScale, bound.multiply(factor)))
        .filter(result -> result.bound.bitLength() < Long.SIZE);
  }
}
