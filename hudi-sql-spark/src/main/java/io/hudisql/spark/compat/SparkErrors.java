package io.hudisql.spark.compat;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.error.HudiSqlException;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.AnalysisException;

/** Gives the catalogue's errors the types by which Spark's clients read class and SQLSTATE. */
public final class SparkErrors {
  private SparkErrors() {}

  /** Work that may fail on storage. */
  public interface Work<T> {
    T run() throws IOException;
  }

  public static <T> T whileAnalysing(Work<T> work) {
    return translate(work, AnalysisError::new);
  }

  public static <T> T whileRunning(Work<T> work) {
    return translate(work, RuntimeError::new);
  }

  private static <T> T translate(Work<T> work, Function<HudiSqlException, Exception> translation) {
    try {
      return work.run();
    } catch (Exception failure) {
      throw unchecked(HudiSqlException.within(failure).map(translation).orElse(failure));
    }
  }

  /** Throws one of Spark's exceptions, which Scala does not declare, as it is. */
  @SuppressWarnings("unchecked")
  public static <E extends Throwable> RuntimeException unchecked(Throwable failure) throws E {
    throw (E) failure;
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
  }
}
