package io.hudisql.planner.compat;

import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.util.function.Function;

/** Hands the catalogue's errors to Spark as its own {@link ErrorTypes}. */
public final class SparkErrors {
  private SparkErrors() {}

  /** Work that may fail on storage. */
  public interface Work<T> {
    T run() throws IOException;
  }

  public static <T> T whileAnalysing(Work<T> work) {
    return translate(work, ErrorTypes.LINE::ofAnalysis);
  }

  /** Throws the error as one of analysis. */
  public static RuntimeException refusal(HudiSqlException error) {
    throw unchecked(ErrorTypes.LINE.ofAnalysis(error));
  }

  public static <T> T whileRunning(Work<T> work) {
    return translate(work, ErrorTypes.LINE::ofRun);
  }

  private static <T> T translate(Work<T> work, Function<HudiSqlException, Exception> translation) {
    try {
      return work.run();
    } catch (Exception failure) {
      if (failure instanceof InterruptedException) {
        // It has no message. It keeps its type, by which a stream knows that it was stopped.
        throw unchecked(new InterruptedException("The statement was cancelled").initCause(failure));
      }
      throw unchecked(HudiSqlException.within(failure).map(translation).orElse(failure));
    }
  }

  /** Throws one of Spark's exceptions, which Scala does not declare, as it is. */
  @SuppressWarnings("unchecked")
  public static <E extends Throwable> RuntimeException unchecked(Throwable failure) throws E {
    throw (E) failure;
  }
}
