package io.hudisql.spark.model;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An expression over a target row t and a source row s, as SQL and as Java. NULL is null. */
record Expression(
    String sql, boolean readsTarget, BiFunction<Row, Row, @Nullable Object> function) {
  static final Expression TRUE = constant("true", true);

  static Expression target(String path) {
    return new Expression("t." + path, true, (target, source) -> target.get(path));
  }

  static Expression source(String path) {
    return new Expression("s." + path, false, (target, source) -> source.get(path));
  }

  /** A number, a string or NULL. */
  static Expression literal(@Nullable Object value) {
    return constant(value instanceof String ? "'" + value + "'" : String.valueOf(value), value);
  }

  static Expression constant(String sql, @Nullable Object value) {
    return new Expression(sql, false, (target, source) -> value);
  }

  @Nullable Object evaluate(Row target, Row source) {
    return function.apply(target, source);
  }

  boolean holds(Row target, Row source) {
    return Objects.equals(evaluate(target, source), true);
  }

  Expression plus(Expression other) {
    return unlessNull("+", other, (left, right) -> (Integer) left + (Integer) right);
  }

  Expression modulo(int divisor) {
    return unlessNull("%", literal(divisor), (left, right) -> (Integer) left % (Integer) right);
  }

  Expression concat(Expression other) {
    return unlessNull("||", other, (left, right) -> (String) left + right);
  }

  Expression lessThan(Expression other) {
    return unlessNull("<", other, (left, right) -> (Integer) left < (Integer) right);
  }

  Expression equalTo(Expression other) {
    return unlessNull("=", other, Object::equals);
  }

  Expression nullSafeEqualTo(Expression other) {
    return binary("<=>", other, Objects::equals);
  }

  Expression and(Expression other) {
    return binary("AND", other, (left, right) -> decidedBy(false, left, right));
  }

  Expression or(Expression other) {
    return binary("OR", other, (left, right) -> decidedBy(true, left, right));
  }

  Expression not() {
    return unary("(NOT " + sql + ")", value -> value == null ? null : !(Boolean) value);
  }

  Expression isNull() {
    return unary("(" + sql + " IS NULL)", Objects::isNull);
  }

  /** Three-valued AND and OR: one decisive operand settles it, even beside a NULL. */
  private static @Nullable Object decidedBy(
      Object decisive, @Nullable Object left, @Nullable Object right) {
    if (decisive.equals(left) || decisive.equals(right)) {
      return decisive;
    }
    return left == null ? null : right;
  }

  private Expression unary(String text, Function<@Nullable Object, @Nullable Object> operation) {
    return new Expression(
        text, readsTarget, (target, source) -> operation.apply(evaluate(target, source)));
  }

  private Expression unlessNull(String symbol, Expression other, BinaryOperator<Object> operation) {
    return binary(
        symbol,
        other,
        (left, right) -> left == null || right == null ? null : operation.apply(left, right));
  }

  private Expression binary(
      String symbol, Expression other, BinaryOperator<@Nullable Object> operation) {
    return new Expression(
        "(" + sql + " " + symbol + " " + other.sql + ")",
        readsTarget || other.readsTarget,
        (target, source) ->
            operation.apply(evaluate(target, source), other.evaluate(target, source)));
  }
}
