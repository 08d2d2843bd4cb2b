package io.hudisql.spark.compat;

import io.hudisql.core.error.HudiSqlException;
import java.io.IOException;
import java.util.function.Function;
import org.apache.spark.sql.AnalysisException;

/** Gives the catalogue's errors the types that Spark's clients expect. Their text has the class. */
public final class SparkErrors {
  private SparkErrors() {}

  /** Work that may fail on storage. */
  public interface Work<T> {
    T run() throws IOException;
  }

  public static <T> T whileAnalysing(Work<T> work) {
    return translate(
        work,
        error ->
            new AnalysisException(
                error.getMessage(), Scala.none(), Scala.none(), Scala.none(), Scala.option(error)));
  }

  public static <T> T whileRunning(Work<T> work) {
    return translate(work, error -> error);
  }

  private static <T> T translate(Work<T> work, Function<HudiSqlException, Exception> translation) {
    try {
      return work.run();
    } catch (Exception failure) {
      throw unchecked(HudiSqlException.within(failure).map(translation).orElse(failure));
    }
  }

  /** Throws a mistake that later releases of Spark report themselves. */
  public static RuntimeException analysis(String message) {
    return unchecked(
        new AnalysisException(message, Scala.none(), Scala.none(), Scala.none(), Scala.none()));
  }

  /** Throws one of Spark's exceptions, which Scala does not declare, as it is. */
  @SuppressWarnings("unchecked")
  public static <E extends Throwable> RuntimeException unchecked(Throwable failure) throws E {
    throw (E) failure;
  }
}
