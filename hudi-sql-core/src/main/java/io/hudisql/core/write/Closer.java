package io.hudisql.core.write;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSError;

/** Closes several things in order, each even if an earlier one fails. */
final class Closer implements Closeable {
  private final List<Closeable> parts = new ArrayList<>();

  void add(Closeable part) {
    parts.add(part);
  }

  /**
   * Throws the first failure, with the others suppressed. Hadoop reports a full disk as an Error.
   */
  @Override
  public void close() throws IOException {
    Throwable first = null;
    for (Closeable part : parts) {
      try {
        part.close();
      } catch (IOException | RuntimeException | FSError failure) {
        if (first == null) {
          first = failure;
        } else if (first != failure) {
          first.addSuppressed(failure);
        }
      }
    }
    parts.clear();
    if (first instanceof IOException) {
      throw (IOException) first;
    } else if (first instanceof RuntimeException) {
      throw (RuntimeException) first;
    } else if (first != null) {
      throw (FSError) first;
    }
  }
}
