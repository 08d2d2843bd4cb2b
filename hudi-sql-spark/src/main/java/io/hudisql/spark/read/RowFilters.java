package io.hudisql.spark.read;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns conditions into {@link RowFilter}s, as far as they compare columns with constants. */
public final class RowFilters {
  private RowFilters() {}

  /** The tests that a row must pass for all the conditions to hold, the cheaper ones first. */
  public static List<RowFilter> of(List<Expression> conditions) {
    return conditions.stream()
        .flatMap(condition -> Exprs.conjuncts(condition).stream())
        .sorted(Comparator.comparing(IsNotNull.class::isInstance))
        .map(RowFilters::of)
        .filter(Optional::isPresent)
        .map(Optional::get)
        .sorted(
            Comparator.comparing(
                test ->
                    test.leaves().anyMatch(leaf -> DecodedVector.holdsBytes(leaf.column().type()))))
        .collect(Collectors.toList());
  }

  private static Optional<RowFilter> of(Expression condition) {
    List<Expression> parts = Scala.list(condition.children());
    if (condition instanceof And) {
      return Optional.of(of(parts)).filter(tests -> !tests.isEmpty()).map(RowFilter::allOf);
    }
    if (condition instanceof Or) {
      return of(parts.get(0))
          .flatMap(
              left -> of(parts.get(1)).map(right -> RowFilter.anyOf(Arrays.asList(left, right))));
    }
    if (condition instanceof Literal) {
      return Boolean.TRUE.equals(((Literal) condition).value())
          ? Optional.empty()
          : Optional.of(RowFilter.anyOf(Collections.emptyList()));
    }
    if (condition instanceof IsNull) {
      return TestedColumn.of(parts.get(0)).map(OneOf::onlyNull);
    }
    if (condition instanceof IsNotNull) {
      return TestedColumn.of(parts.get(0)).map(Between::notNull);
    }
    if (condition instanceof InSet) {
      return oneOf(parts.get(0), Scala.stream(((InSet) condition).hset().toSeq()));
    }
    if (condition instanceof In && parts.stream().skip(1).allMatch(Literal.class::isInstance)) {
      return oneOf(parts.get(0), parts.stream().skip(1).map(value -> ((Literal) value).value()));
    }
    if (condition instanceof Not) {
      return parts.get(0) instanceof EqualTo
          ? compared(parts.get(0), true)
          : flag(parts.get(0), false);
    }
    return condition instanceof BinaryComparison || condition instanceof StringPredicate
        ? compared(condition, false)
        : flag(condition, true);
  }

  private static Optional<RowFilter> flag(Expression value, boolean wanted) {
    return ordered(value).map(column -> new Differs(column, ValueKeys.of(!wanted, column.type())));
  }

  /** The column, if its values have keys. */
  public static Optional<TestedColumn> ordered(Expression expression) {
    return TestedColumn.of(expression)
        .filter(column -> ValueKeys.exist(column.type()) && ValueKeys.exist(expression.dataType()));
  }

  private static Optional<RowFilter> oneOf(Expression value, Stream<Object> candidates) {
    return ordered(value)
        .map(
            column ->
                OneOf.keys(
                    column,
                    candidates
                        .filter(Objects::nonNull)
                        .map(candidate -> ValueKeys.of(candidate, value.dataType()))
                        .collect(Collectors.toList())));
  }

  private static Optional<RowFilter> compared(Expression comparison, boolean negated) {
    boolean flipped = comparison.children().head() instanceof Literal;
    Expression value = flipped ? comparison.children().last() : comparison.children().head();
    Expression other = flipped ? comparison.children().head() : comparison.children().last();
    Object constant = other instanceof Literal ? ((Literal) other).value() : null;
    TestedColumn column = ordered(value).orElse(null);
    if (constant == null || column == null || !value.dataType().sameType(other.dataType())) {
      return Optional.empty();
    }
    Object key = ValueKeys.of(constant, other.dataType());
    if (comparison instanceof StringPredicate) {
      return flipped ? Optional.empty() : matching(comparison, column, (UTF8String) key);
    }
    if (negated) {
      return Optional.of(new Differs(column, key));
    }
    if (comparison instanceof EqualTo || comparison instanceof EqualNullSafe) {
      return Optional.of(OneOf.keys(column, Collections.singletonList(key)));
    }
    boolean less = comparison instanceof LessThan || comparison instanceof LessThanOrEqual;
    boolean strict = comparison instanceof LessThan || comparison instanceof GreaterThan;
    return Optional.of(Between.beyond(column, key, less == flipped, !strict));
  }

  private static Optional<RowFilter> matching(
      Expression match, TestedColumn column, UTF8String text) {
    if (match instanceof StartsWith) {
      return Optional.of(new Between(column, text, true, afterAllStartingWith(text), false));
    }
    return match instanceof Contains || match instanceof EndsWith
        ? Optional.of(new HasText(column, text))
        : Optional.empty();
  }

  private static @Nullable UTF8String afterAllStartingWith(UTF8String prefix) {
    byte[] bytes = prefix.getBytes().clone();
    for (int last = bytes.length - 1; last >= 0; last--) {
      if (++bytes[last] != 0) {
        return UTF8String.fromBytes(bytes, 0, last + 1);
      }
    }
    return null;
  }
}
