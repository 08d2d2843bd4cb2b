package io.hudisql.spark.write;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.QueryPlans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.math.Ordering;

/**
 * A row's place on a curve through the values of some columns. Each value stands for its rank in a
 * sample, so that columns of any type and spread get an equal say.
 */
public final class Curve implements Computed.Body {
  /** Neighbours on it are always close, so its files have the tightest ranges. */
  public static final Kind OF_CLUSTER_BY = Kind.HILBERT;

  private static final long serialVersionUID = 1L;
  private static final int BITS = 13;
  private static final int SAMPLE_ROWS = (1 << BITS) - 1;

  private final Kind kind;
  private final List<DataType> types;
  private final List<List<Object>> samples;
  private transient @Nullable List<Ordering<Object>> orderings;

  /** The way that it takes. */
  public enum Kind {
    LINEAR,
    ZORDER,
    HILBERT
  }

  private Curve(Kind kind, List<DataType> types, List<List<Object>> samples) {
    this.kind = kind;
    this.types = types;
    this.samples = samples;
  }

  /**
   * The rows by {@code first} and then along a curve through the columns, in so many ranges.
   *
   * @param cutsFirst whether rows that agree in {@code first} may go to several ranges
   */
  public static LogicalPlan sorted(
      SparkSession session,
      LogicalPlan rows,
      List<Expression> first,
      List<Expression> columns,
      Kind kind,
      int ranges,
      boolean cutsFirst) {
    List<Alias> keys =
        keys(session, rows, columns, kind).stream()
            .map(key -> Exprs.alias(key, "_place"))
            .collect(Collectors.toList());
    List<Expression> order = new ArrayList<>(first);
    keys.forEach(key -> order.add(key.toAttribute()));
    return Plans.project(
        Plans.output(rows),
        QueryPlans.sortedInRanges(
            Plans.append(rows, keys), order, cutsFirst ? order.size() : first.size(), ranges));
  }

  private static List<Expression> keys(
      SparkSession session, LogicalPlan rows, List<Expression> columns, Kind kind) {
    if (columns.size() == 1 || kind == Kind.LINEAR) {
      return columns;
    }
    List<Alias> named =
        columns.stream().map(column -> Exprs.alias(column, "z")).collect(Collectors.toList());
    List<InternalRow> sample =
        Execution.LINE
            .rows(session, Plans.project(named, rows))
            .map(InternalRow::copy)
            .takeSample(false, SAMPLE_ROWS, 1);
    List<DataType> types = columns.stream().map(Expression::dataType).collect(Collectors.toList());
    List<List<Object>> samples = new ArrayList<>();
    for (DataType type : types) {
      int column = samples.size();
      samples.add(
          sample.stream()
              .filter(row -> !row.isNullAt(column))
              .map(row -> InternalRow.copyValue(row.get(column, type)))
              .sorted(TypeUtils.getInterpretedOrdering(type))
              .collect(Collectors.toList()));
    }
    return Collections.singletonList(
        new Computed(Scala.seq(columns), DataTypes.BinaryType, new Curve(kind, types, samples)));
  }

  @Override
  public Object apply(InternalRow values) {
    int columns = types.size();
    int[] ranks = new int[columns];
    Arrays.setAll(
        ranks,
        column ->
            values.isNullAt(column) ? 0 : rank(column, values.get(column, types.get(column))));
    if (kind == Kind.HILBERT) {
      twist(ranks);
    }
    byte[] place = new byte[(BITS * columns + 7) / 8];
    for (int column = 0; column < columns; column++) {
      for (int bit = 0; bit < BITS; bit++) {
        int target = bit * columns + column;
        place[target / 8] |= (byte) (((ranks[column] >> (BITS - 1 - bit)) & 1) << (7 - target % 8));
      }
    }
    return place;
  }

  /**
   * Changes a point so that its interleaved bits are its place on Hilbert's curve, by Skilling's
   * method: undo the turn and mirror of each level, and then decode the Gray code.
   */
  static void twist(int[] point) {
    for (int level = 1 << (BITS - 1); level > 1; level >>= 1) {
      for (int axis = 0; axis < point.length; axis++) {
        boolean mirrors = (point[axis] & level) != 0;
        int flipped = (level - 1) & (mirrors ? -1 : point[0] ^ point[axis]);
        point[0] ^= flipped;
        point[axis] ^= mirrors ? 0 : flipped;
      }
    }
    for (int axis = 1; axis < point.length; axis++) {
      point[axis] ^= point[axis - 1];
    }
    int carried = 0;
    for (int higher = point[point.length - 1] >> 1; higher > 0; higher >>= 1) {
      carried ^= higher;
    }
    for (int axis = 0; axis < point.length; axis++) {
      point[axis] ^= carried;
    }
  }

  /** The share of the sample that is less than the value, in {@link #BITS} bits. */
  private int rank(int column, Object value) {
    if (orderings == null) {
      orderings =
          types.stream().map(TypeUtils::getInterpretedOrdering).collect(Collectors.toList());
    }
    List<Object> sample = samples.get(column);
    int less = 0;
    for (int most = sample.size(); less < most; ) {
      int middle = (less + most) >>> 1;
      if (orderings.get(column).compare(sample.get(middle), value) < 0) {
        less = middle + 1;
      } else {
        most = middle;
      }
    }
    return Math.min(SAMPLE_ROWS, (less << BITS) / Math.max(1, sample.size()));
  }
}
