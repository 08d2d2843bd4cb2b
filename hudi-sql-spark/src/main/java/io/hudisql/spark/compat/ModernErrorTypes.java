package io.hudisql.spark.compat;

import io.hudisql.planner.compat.ErrorTypes;
import io.hudisql.planner.compat.Scala;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.AnalysisException;

/** The types by which Spark's clients read an error's class and SQLSTATE. */
public final class ModernErrorTypes implements ErrorTypes {

  @Override
  public Exception ofAnalysis(HudiSqlException error) {
    return new AnalysisError(error);
  }

  @Override
  public Exception ofRun(HudiSqlException error) {
    return new RuntimeError(error);
  }

  /**
   * Spark's shell prints an error's message, and in older releases a hundred lines of stack after
   * it. Those help only where a server or the storage has failed.
   */
  private static boolean isSaidInFull(Throwable error, ErrorClass errorClass) {
    return !errorClass.sqlState().matches("(08|58|XX)...|40003")
        && Arrays.stream(error.getStackTrace())
            .anyMatch(frame -> frame.getClassName().endsWith(".SparkSQLCLIDriver"));
  }

  private static final class AnalysisError extends AnalysisException {
    private static final long serialVersionUID = 1L;
    private final ErrorClass errorClass;

    AnalysisError(HudiSqlException error) {
      super(
          error.getMessage(),
          Scala.none(),
          Scala.none(),
          Scala.option(error),
          Scala.option(error.errorClass().name()),
          Scala.immutable(Collections.emptyMap()),
          new QueryContext[0]);
      errorClass = error.errorClass();
    }

    @Override
    public String getSqlState() {
      return errorClass.sqlState();
    }

    @Override
    public void printStackTrace(PrintStream out) {
      if (!isSaidInFull(this, errorClass)) {
        super.printStackTrace(out);
      }
    }
  }

  /** PySpark shows an exception of any class that it does not know as a Java stack trace. */
  private static final class RuntimeError extends SparkRuntimeException {
    private static final long serialVersionUID = 1L;
    private final ErrorClass errorClass;

    RuntimeError(HudiSqlException error) {
      // The constructor takes only Spark's own error classes. Nothing of this one shows.
      super(
          "INTERNAL_ERROR",
          Scala.immutable(Collections.singletonMap("message", "")),
          error,
          new QueryContext[0],
          "");
      errorClass = error.errorClass();
    }

    @Override
    public String getMessage() {
      return String.valueOf(Objects.requireNonNull(getCause()).getMessage());
    }

    @Override
    public Map<String, String> getMessageParameters() {
      return Collections.emptyMap();
    }

    @Override
    public String getErrorClass() {
      return getCondition();
    }

    /** What Spark 4 calls the error class. */
    @SuppressWarnings("EffectivelyPrivate")
    public String getCondition() {
      return errorClass.name();
    }

    @Override
    public String getSqlState() {
      return errorClass.sqlState();
    }

    @Override
    public void printStackTrace(PrintStream out) {
      if (!isSaidInFull(this, errorClass)) {
        super.printStackTrace(out);
      }
    }
  }
}
