package io.hudisql.planner.stage;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.table.error.HudiSqlException;
import java.time.DateTimeException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Tells the failures that one row's values cause from those of storage or of the statement. */
public final class RowFaults {
  private static final String EXPECTED = "hudi-sql.expects.faults";

  /** Bad data, a broken constraint, a computed column, a text too long, and raise_error. */
  private static final Pattern SQL_STATES = Pattern.compile("2[23]...|428C9|54006|P0001");

  private RowFaults() {}

  public static boolean isOne(Throwable failure) {
    return failure instanceof Met || in(failure).isPresent();
  }

  /** What is wrong with the row, without the words on the statement. */
  public static String reason(Throwable failure) {
    Throwable fault = in(failure).orElse(failure);
    String message = String.valueOf(fault.getMessage());
    String stated = StringUtils.substringBeforeLast(message, " SQLSTATE: ");
    return fault instanceof HudiSqlException
        ? StringUtils.substringBeforeLast(stated, " Nothing was written.")
            .replaceFirst("^(\\S+ )Cannot load .*?: ", "$1")
        : StringUtils.substringBefore(stated, "\n== ").trim();
  }

  /** The {@link #reason} why one of the values fails for a row, or NULL if none does. */
  public static Expression reasonAmong(List<? extends Expression> values) {
    return new Computed(Scala.seq(values), DataTypes.StringType, new Reason());
  }

  /** The value, or NULL for a row that it fails for. */
  public static Expression orNull(Expression value) {
    return new Computed(Scala.seqOf(value), value.dataType(), new OrNull(value.dataType()));
  }

  /**
   * Runs work whose faults the caller will mend. A task that stages rows then just ends at one,
   * where Spark would log the failure and run the task again.
   */
  public static void expecting(SparkContext spark, Runnable work) {
    spark.setLocalProperty(EXPECTED, "true");
    try {
      work.run();
    } finally {
      spark.setLocalProperty(EXPECTED, null);
    }
  }

  static boolean isExpected(Exception failure) {
    return TaskContext.get().getLocalProperty(EXPECTED) != null && isOne(failure);
  }

  private static void requireOne(Exception failure) {
    if (!isOne(failure)) {
      throw SparkErrors.unchecked(failure);
    }
  }

  private static Optional<Throwable> in(Throwable failure) {
    Optional<HudiSqlException> ours = HudiSqlException.within(failure);
    if (ours.isPresent()) {
      return ours.filter(error -> SQL_STATES.matcher(error.errorClass().sqlState()).matches())
          .map(Throwable.class::cast);
    }
    return ExceptionUtils.getThrowableList(failure).stream()
        .filter(RowFaults::isAboutValue)
        .findFirst();
  }

  /** Before Spark 4, a text too long and raise_error have no SQLSTATE. */
  private static boolean isAboutValue(Throwable cause) {
    return cause instanceof ArithmeticException
        || cause instanceof IllegalArgumentException
        || cause instanceof DateTimeException
        || (cause.getClass() == RuntimeException.class && cause.getCause() == null)
        || String.valueOf(cause.getMessage()).startsWith("[EXCEED_LIMIT_LENGTH]")
        || Scala.field(cause, "getSqlState")
            .filter(state -> SQL_STATES.matcher(state.toString()).matches())
            .isPresent();
  }

  /** Says that a task has met an expected fault. */
  static final class Met extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private static final class OrNull implements Computed.Body {
    private static final long serialVersionUID = 1L;

    private final DataType type;

    OrNull(DataType type) {
      this.type = type;
    }

    @Override
    public @Nullable Object apply(InternalRow value) {
      return value.get(0, type);
    }

    @Override
    public @Nullable Object afterFailure(Exception failure) {
      requireOne(failure);
      return null;
    }
  }

  private static final class Reason implements Computed.Body {
    private static final long serialVersionUID = 1L;

    @Override
    public @Nullable Object apply(InternalRow values) {
      return null;
    }

    @Override
    public Object afterFailure(Exception failure) {
      requireOne(failure);
      return UTF8String.fromString(reason(failure));
    }
  }
}
