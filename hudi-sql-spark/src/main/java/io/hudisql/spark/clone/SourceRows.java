package io.hudisql.spark.clone;

import io.hudisql.core.fetch.StoredParquet;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * The live rows of the files that one task copies, in the form of a statement's payload. They have
 * their positions, and NULL in the columns that need not be read.
 */
interface SourceRows extends Closeable {
  /** Null at the end. It overwrites the last. */
  @Nullable UnsafeRow next() throws IOException;

  /** Whether the last row is of another file than the one before it. */
  boolean startsFile();

  /** The file that it starts, if we can read that. */
  Optional<StoredParquet> openFile();

  @Override
  default void close() throws IOException {}

  /** Makes them of a task's input. */
  interface Reader<T> extends Serializable {
    SourceRows read(Iterator<T> input, Configuration conf) throws IOException;
  }
}
