package io.hudisql.planner.schema;

import io.hudisql.planner.compat.Computed;
import io.hudisql.table.definition.Feature;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * How an identity column counts. As the body of an expression it stands for a new row's value,
 * until the planner numbers the rows; its argument is the value that the row brings, or NULL.
 */
public final class Identity implements Computed.Body {
  private static final long serialVersionUID = 1L;

  private final StructField column;
  private final boolean always;
  private final long start;
  private final long step;
  private final String sequence;

  private Identity(StructField column) {
    String[] parts = column.metadata().getString(Feature.IDENTITY).split(",", 4);
    this.column = column;
    always = parts[0].equals("always");
    start = Long.parseLong(parts[1]);
    step = Long.parseLong(parts[2]);
    sequence = (step > 0 ? "up." : "down.") + parts[3];
  }

  public static Optional<Identity> of(StructField column) {
    return column.metadata().contains(Feature.IDENTITY)
        ? Optional.of(new Identity(column))
        : Optional.empty();
  }

  /** The column as an identity. Its first name goes on naming its sequence. */
  public static StructField declare(StructField column, boolean always, long start, long step) {
    String text =
        String.join(
            ",",
            always ? "always" : "default",
            Long.toString(start),
            Long.toString(step),
            column.name().toLowerCase(Locale.ROOT));
    return ComputedColumns.edited(column, metadata -> metadata.putString(Feature.IDENTITY, text));
  }

  void check(String table) {
    DataType type = column.dataType();
    if (!(type instanceof LongType || type instanceof IntegerType)) {
      throw ComputedColumns.invalid(table, column, "its type must be BIGINT or INT");
    }
    if (step == 0 || !holds(BigInteger.valueOf(start))) {
      throw ComputedColumns.invalid(
          table, column, step == 0 ? "its increment is 0" : "its start does not fit its type");
    }
  }

  public StructField column() {
    return column;
  }

  /** Whether it refuses a value that a row brings. */
  public boolean isAlways() {
    return always;
  }

  public long step() {
    return step;
  }

  /** The name of its mark among the table's. */
  public String sequence() {
    return sequence;
  }

  /** A mark is the furthest value so far, with its sign turned if the column counts down. */
  public BigInteger markOf(BigInteger value) {
    return step > 0 ? value : value.negate();
  }

  /** The first value of the sequence that lies beyond the mark. */
  public BigInteger firstAfter(Optional<BigInteger> mark) {
    BigInteger first = BigInteger.valueOf(start);
    BigInteger increment = BigInteger.valueOf(step);
    return mark.map(reached -> reached.subtract(markOf(first)))
        .filter(distance -> distance.signum() >= 0)
        .map(distance -> distance.divide(increment.abs()).add(BigInteger.ONE))
        .map(steps -> first.add(steps.multiply(increment)))
        .orElse(first);
  }

  public boolean holds(BigInteger value) {
    return value.bitLength() < 8 * column.dataType().defaultSize();
  }

  /** Only for a batch that is read to its end and not written. */
  @Override
  public Object apply(InternalRow given) {
    return column.dataType() instanceof LongType ? (Object) start : (Object) (int) start;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Identity && column.equals(((Identity) other).column);
  }

  @Override
  public int hashCode() {
    return sequence.hashCode();
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "GENERATED %s AS IDENTITY (START WITH %d INCREMENT BY %d)",
        always ? "ALWAYS" : "BY DEFAULT",
        start,
        step);
  }
}
