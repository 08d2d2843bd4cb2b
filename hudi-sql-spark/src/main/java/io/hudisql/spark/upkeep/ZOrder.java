package io.hudisql.spark.upkeep;

import io.hudisql.spark.compat.Computed;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.PhysicalPlans;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.Scala;
import java.util.ArrayList;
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
 * A row's place on a Z-order curve. Each value stands for its rank in a sample, so that columns of
 * any type and spread get an equal say.
 */
final class ZOrder implements Computed.Body {
  private static final long serialVersionUID = 1L;
  private static final int BITS = 13;
  private static final int SAMPLE_ROWS = (1 << BITS) - 1;

  private final List<DataType> types;
  private final List<List<Object>> samples;
  private transient @Nullable List<Ordering<Object>> orderings;

  private ZOrder(List<DataType> types, List<List<Object>> samples) {
    this.types = types;
    this.samples = samples;
  }

  /** What to sort {@code rows} by. */
  static Expression of(SparkSession session, LogicalPlan rows, List<Expression> columns) {
    if (columns.size() == 1) {
      return columns.get(0);
    }
    List<Alias> named =
        columns.stream().map(column -> Exprs.alias(column, "z")).collect(Collectors.toList());
    List<InternalRow> sample =
        PhysicalPlans.rows(session, Plans.project(named, rows))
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
    return new Computed(Scala.seq(columns), DataTypes.BinaryType, new ZOrder(types, samples));
  }

  @Override
  public Object apply(InternalRow values) {
    int columns = types.size();
    byte[] place = new byte[(BITS * columns + 7) / 8];
    for (int column = 0; column < columns; column++) {
      int rank = values.isNullAt(column) ? 0 : rank(column, values.get(column, types.get(column)));
      for (int bit = 0; bit < BITS; bit++) {
        int target = bit * columns + column;
        place[target / 8] |= (byte) (((rank >> (BITS - 1 - bit)) & 1) << (7 - target % 8));
      }
    }
    return place;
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
