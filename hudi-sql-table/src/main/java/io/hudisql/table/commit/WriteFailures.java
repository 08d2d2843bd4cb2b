package io.hudisql.table.commit;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.storage.NotStored;
import java.io.IOException;
import org.apache.hudi.exception.HoodieException;

/** Turns the failure of a write that did not commit into an error that says so. */
public final class WriteFailures {
  private WriteFailures() {}

  public static Throwable explained(String table, Throwable failure) {
    if (failure instanceof LostRace) {
      return ErrorClass.HUDI_CONCURRENT_CHANGE.with(table, String.valueOf(failure.getMessage()));
    }
    if (HudiSqlException.within(failure).isPresent()) {
      return failure;
    }
    // Hudi's wrappers say little. The store's own words are in the outermost IOException.
    Throwable named = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (!(named instanceof IOException)
          && (cause instanceof IOException
              || (named == null && cause instanceof HoodieException))) {
        named = cause instanceof NotStored ? cause.getCause() : cause;
      }
    }
    return named == null
        ? failure
        : ErrorClass.HUDI_WRITE_FAILED.with(table, named.toString()).causedBy(failure);
  }
}
