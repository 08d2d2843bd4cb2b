package io.hudisql.core.fetch;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;

/** Tells a file's damage from a failure to reach it, and names the file in either. */
final class Damage {
  private Damage() {}

  /** Unchecked, because Hudi retries an IOException without end and parquet-mr swallows some. */
  private static final class Unreachable extends UncheckedIOException {
    private static final long serialVersionUID = 1L;

    Unreachable(Path path, IOException cause) {
      super("Could not read " + path + ": " + cause, cause);
    }
  }

  static HudiSqlException of(Path path, String what) {
    return ErrorClass.HUDI_FILE_DAMAGED.with(path.toString(), what);
  }

  /** For a failure of the file system. */
  static RuntimeException inStorage(Path path, IOException failure) {
    if (failure instanceof FileNotFoundException) {
      return of(path, "it is missing, or was vacuumed while it was being read").causedBy(failure);
    }
    if (failure instanceof ChecksumException) {
      return of(path, "it fails its checksum").causedBy(failure);
    }
    return new Unreachable(path, failure);
  }

  /** For a failure of whatever decodes the file's bytes. */
  static RuntimeException inContent(Path path, Exception failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof HudiSqlException || cause instanceof Unreachable) {
        return (RuntimeException) cause;
      }
      if (saysNothingOfTheBytes(cause)) {
        return new IllegalStateException("Could not read " + path + ": " + cause, failure);
      }
      root = cause;
    }
    return of(path, "it cannot be decoded (" + root + ")").causedBy(failure);
  }

  private static boolean saysNothingOfTheBytes(Throwable cause) {
    return cause instanceof Error
        || cause instanceof InterruptedException
        || cause instanceof InterruptedIOException
        || cause instanceof ClassNotFoundException
        || cause instanceof UnsupportedOperationException
        || cause instanceof ParquetCryptoRuntimeException
        || cause.getClass().getName().startsWith("org.apache.spark.");
  }
}
