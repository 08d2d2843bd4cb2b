package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.Arithmetic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/** An aggregate's counts and exact sums, which can take in signed rows without their groups. */
final class Totals {
  /** Beyond this, the precision of a sum of differences would be more than Spark has. */
  private static final int MOST_DIGITS = 25;

  /** Up to this precision, Spark computes a mean of decimals in doubles. */
  private static final int DIGITS_OF_QUICK_MEAN = 11;

  /** A count or a sum of the values that are not NULL. */
  private static final class Total {
    final Alias call;
    final Expression value;

    /** For a sum, the count that says when it is NULL. */
    final @Nullable Total count;

    Total(Expression call, Expression value, @Nullable Total count) {
      this.call = Exprs.alias(call, count == null ? "count" : "sum");
      this.value = value;
      this.count = count;
    }
  }

  private final Grouping written;
  private final List<Total> totals = new ArrayList<>();

  /** For each aggregate as it was written, its value by the totals. */
  private final List<Expression> formulas = new ArrayList<>();

  private Totals(Grouping written) {
    this.written = written;
    count(Exprs.integer(1));
  }

  /** Nothing unless they give all its aggregates. */
  static Optional<Totals> of(Grouping grouping) {
    Totals totals = new Totals(grouping);
    for (Alias call : grouping.calls) {
      totals.formulaOf((AggregateExpression) call.child()).ifPresent(totals.formulas::add);
    }
    return Optional.of(totals)
        .filter(all -> all.formulas.size() == grouping.calls.size())
        .filter(all -> grouping.key.size() == grouping.groups.size());
  }

  private Optional<Expression> formulaOf(AggregateExpression call) {
    Expression function = call.aggregateFunction();
    if (call.isDistinct()
        || function.children().size() != 1
        || function.prettyName().startsWith("try_")) {
      return Optional.empty();
    }
    Expression given = function.children().head();
    Expression value =
        Scala.optional(call.filter())
            .map(condition -> Exprs.ifElse(condition, given, Shapes.nullLike(given)))
            .orElse(given);
    DataType type = value.dataType();
    boolean isDecimal =
        type instanceof DecimalType && ((DecimalType) type).precision() <= MOST_DIGITS;
    if (function instanceof Count) {
      return Optional.of(count(value).call.toAttribute());
    }
    if (function instanceof Sum && (isDecimal || type instanceof IntegralType)) {
      Sum sum = (Sum) function.withNewChildren(Scala.seqOf(value));
      return Optional.of(sum(sum.toAggregateExpression(), value).call.toAttribute());
    }
    // Spark sums integers as doubles for their mean, which for BIGINT is not exact.
    boolean isSmall = type instanceof IntegralType && !(type instanceof LongType);
    return function instanceof Average && (isDecimal || isSmall)
        ? Optional.of(mean((Average) function, value))
        : Optional.empty();
  }

  private Expression mean(Average average, Expression value) {
    Attribute sum = sum(Arithmetic.sum(value), value).call.toAttribute();
    Attribute count = count(value).call.toAttribute();
    DataType type = value.dataType();
    if (type instanceof DecimalType && ((DecimalType) type).precision() <= DIGITS_OF_QUICK_MEAN) {
      Expression digits = Arithmetic.quotient(Arithmetic.unscaled(sum), count);
      Expression scale = Exprs.literal(Math.pow(10, ((DecimalType) type).scale()));
      return cast(Arithmetic.quotient(digits, scale), average.dataType());
    }
    return Shapes.substituted(
        average.evaluateExpression(),
        Arrays.asList(average.sum(), average.count()),
        Arrays.asList(cast(sum, average.sum().dataType()), count));
  }

  private Total count(Expression value) {
    return total(Arithmetic.count(value), value, null);
  }

  private Total sum(Expression call, Expression value) {
    return total(call, value, count(value));
  }

  private Total total(Expression call, Expression value, @Nullable Total count) {
    for (Total known : totals) {
      if (known.call.child().semanticEquals(call)) {
        return known;
      }
    }
    totals.add(new Total(call, value, count));
    return totals.get(totals.size() - 1);
  }

  /** The grouping with the totals for its aggregates. The first counts the rows. */
  Grouping grouping() {
    return new Grouping(
        written.groups,
        totals.stream().map(total -> total.call).collect(Collectors.toList()),
        written.input());
  }

  /** A value of the grouping as it was written, in terms of {@link #grouping}. */
  Expression restated(Expression value) {
    return Shapes.substituted(value, Shapes.attributes(written.calls), formulas);
  }

  /** Each group in which some total has changed: its columns, and then by how much each has. */
  LogicalPlan differences(Moment now) {
    List<Alias> differences = new ArrayList<>();
    for (Total total : totals) {
      DataType type = total.value.dataType();
      Expression part;
      if (total.count == null) {
        part = Exprs.ifElse(Exprs.isNull(total.value), Exprs.integer(0), Shapes.SIGN);
      } else if (type instanceof DecimalType) {
        part = Arithmetic.times(total.value, cast(Shapes.SIGN, DataTypes.createDecimalType(1, 0)));
      } else {
        part =
            Arithmetic.times(
                cast(total.value, DataTypes.LongType), cast(Shapes.SIGN, DataTypes.LongType));
      }
      differences.add(Exprs.alias(Arithmetic.sum(part), "difference"));
    }
    Grouping sums = new Grouping(written.groups, differences, written.input());
    List<Expression> changed = new ArrayList<>();
    for (Attribute difference : Shapes.attributes(differences)) {
      changed.add(Exprs.not(Exprs.equal(difference, zeroLike(difference))));
    }
    return now.analysed(
        sums.output, Plans.filter(Exprs.or(changed), sums.on(written.input().signed(now))));
  }

  /** Each total after its difference is added. NULL counts as nothing in both. */
  List<Expression> after(List<Expression> stored, List<Attribute> differences) {
    List<Expression> after = new ArrayList<>();
    for (Total total : totals) {
      Expression before = stored.get(after.size());
      Expression difference = differences.get(after.size());
      Expression sum =
          cast(
              Arithmetic.plus(
                  Arithmetic.orElse(before, zeroLike(before)),
                  Arithmetic.orElse(difference, zeroLike(difference))),
              total.call.dataType());
      after.add(
          total.count == null
              ? sum
              : Exprs.ifElse(
                  Exprs.equal(after.get(totals.indexOf(total.count)), Exprs.literal(0L)),
                  Shapes.nullLike(sum),
                  sum));
    }
    return after;
  }

  private static Expression zeroLike(Expression number) {
    return cast(Exprs.integer(0), number.dataType());
  }

  private static Expression cast(Expression value, DataType type) {
    return Exprs.cast(value, type, "UTC", true);
  }
}
