package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.compat.Arithmetic;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.spark.read.TestedColumn;
import io.hudisql.spark.read.ValueRange;
import io.hudisql.table.snapshot.Slice;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/**
 * Computes sums and means of decimals in longs, where columns' ranges show that each row's value
 * fits one. Spark goes by types alone, and makes several BigDecimals for each row. Values are
 * summed in pieces, so that a total has room for 500 billion rows; an overflow would be an error.
 */
public final class SumInLongs extends Rule<LogicalPlan> {
  private static final int PIECE_BITS = 24;
  private static final int DIGITS_OF_LONG = 19;

  /** Up to these precisions Spark has shortcuts of its own. */
  private static final int SPARKS_SUM_DIGITS = 8;

  private static final int SPARKS_MEAN_DIGITS = 11;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A correlated subquery comes here again as a join. A stream's state must keep its types.
    if (plan.isStreaming() || (plan instanceof Subquery && ((Subquery) plan).correlated())) {
      return plan;
    }
    return plan.transformUp(
        Scala.rule(node -> node instanceof Aggregate ? rewritten((Aggregate) node) : node));
  }

  private static LogicalPlan rewritten(Aggregate aggregate) {
    Columns columns = new Columns(aggregate.child());
    return aggregate.transformExpressionsUp(
        Scala.rule(
            part ->
                part instanceof AggregateExpression
                    ? inLongs((AggregateExpression) part, columns).orElse(part)
                    : part));
  }

  private static Optional<Expression> inLongs(AggregateExpression call, Columns columns) {
    Expression function = call.aggregateFunction();
    boolean sums = function instanceof Sum;
    if (!(sums || function instanceof Average)
        || call.isDistinct()
        || call.filter().isDefined()
        || function.prettyName().startsWith("try_")
        || !(function.children().head().dataType() instanceof DecimalType)) {
      return Optional.empty();
    }
    Expression value = function.children().head();
    DecimalType type = (DecimalType) value.dataType();
    if (type.precision() <= (sums ? SPARKS_SUM_DIGITS : SPARKS_MEAN_DIGITS)
        || type.scale() < 0
        || type.scale() > Decimal.MAX_LONG_DIGITS()
        || !Exprs.isFunctionOf(value, Exprs.references(value))
        || Exprs.references(value).stream().noneMatch(columns::isOfLargeTable)) {
      return Optional.empty();
    }
    Optional<Unscaled> exact = Unscaled.of(value, column -> columns.bound(column, false));
    if (!exact.isPresent()) {
      exact = Unscaled.of(value, column -> columns.bound(column, true));
    }
    return exact.map(
        known -> sums ? total(known, call.dataType()) : mean((Average) function, known));
  }

  private static Expression total(Unscaled value, DataType type) {
    int precision = ((DecimalType) type).precision();
    int pieces = Math.max(1, (value.bound.bitLength() + PIECE_BITS - 1) / PIECE_BITS);
    if (pieces == 1) {
      return Arithmetic.decimal(Arithmetic.sum(value.digits), precision, value.scale);
    }
    List<Expression> terms = new ArrayList<>();
    for (int piece = 0; piece < pieces; piece++) {
      Expression high = Arithmetic.shiftedRight(value.digits, piece * PIECE_BITS);
      Expression sum =
          Arithmetic.sum(piece == pieces - 1 ? high : Arithmetic.lowBits(high, PIECE_BITS));
      Expression term = Arithmetic.decimal(sum, DIGITS_OF_LONG, value.scale);
      Expression weight = Exprs.literal(BigDecimal.valueOf(1L << (piece * PIECE_BITS)));
      terms.add(piece == 0 ? term : Arithmetic.times(term, weight));
    }
    return Exprs.cast(terms.stream().reduce(Arithmetic::plus).get(), type, "UTC", true);
  }

  /** Divides and rounds by Spark's own formula. */
  private static Expression mean(Average average, Unscaled value) {
    Expression sum = total(value, average.sum().dataType());
    Expression count = Arithmetic.count(value.digits);
    return Exprs.rewrite(
        average.evaluateExpression(),
        part -> part.equals(average.sum()) ? sum : part.equals(average.count()) ? count : part);
  }

  /** The columns of our tables that reach an aggregate as they are stored. */
  private static final class Columns {
    private final LogicalPlan input;
    private final Map<LogicalPlan, List<Slice>> slices = new HashMap<>();

    Columns(LogicalPlan input) {
      this.input = input;
    }

    private static Optional<LogicalPlan> tableOf(Attribute column, LogicalPlan plan) {
      if (!(plan instanceof Project || plan instanceof Filter || plan instanceof Join)) {
        return HudiTable.of(plan).map(unused -> plan);
      }
      return Scala.<LogicalPlan>stream(plan.children())
          .filter(child -> child.outputSet().contains(column))
          .findFirst()
          .flatMap(child -> tableOf(column, child));
    }

    private List<Slice> slicesOf(LogicalPlan table) {
      return slices.computeIfAbsent(table, unused -> requestOf(table).candidates());
    }

    private static ScanRequest requestOf(LogicalPlan table) {
      return HudiScanBuilder.requestOf(HudiTable.of(table).get());
    }

    /** For a few rows, compiling the longer code takes more time than it saves. */
    boolean isOfLargeTable(Attribute column) {
      return tableOf(column, input)
          .filter(table -> requestOf(table).maySkip())
          .filter(
              table ->
                  slicesOf(table).stream().mapToLong(Slice::bytes).sum()
                      > Sessions.conf(requestOf(table).session).filesOpenCostInBytes())
          .isPresent();
    }

    Optional<BigInteger> bound(Attribute column, boolean mayLoad) {
      return tableOf(column, input)
          .flatMap(table -> bound(column, requestOf(table), slicesOf(table), mayLoad));
    }

    private static Optional<BigInteger> bound(
        Attribute attribute, ScanRequest request, List<Slice> slices, boolean mayLoad) {
      TestedColumn column = TestedColumn.of(attribute).get();
      boolean loads =
          mayLoad
              && (SliceFacts.isOnDisk(request.snapshot)
                  || SliceFacts.areWorthLoading(request.snapshot, slices));
      SliceFacts facts =
          new SliceFacts(
              request.snapshot,
              request.schema,
              slices,
              Collections.singleton(column.storedName()),
              loads);
      BigInteger bound = BigInteger.ZERO;
      for (Slice slice : slices) {
        ValueRange range = facts.range(slice, column);
        if (range.min == null || range.max == null) {
          return Optional.empty();
        }
        bound = bound.max(size(range.min, column)).max(size(range.max, column));
      }
      return Optional.of(bound);
    }

    private static BigInteger size(Object key, TestedColumn column) {
      return (key instanceof Long
              ? BigInteger.valueOf((Long) key)
              : ((BigDecimal) key)
                  .movePointRight(((DecimalType) column.type()).scale())
                  .toBigInteger())
          .abs();
    }
  }
}
