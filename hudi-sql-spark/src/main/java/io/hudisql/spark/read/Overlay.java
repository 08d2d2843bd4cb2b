package io.hudisql.spark.read;

import java.io.IOException;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Lays a slice's log over batches of its base file, whose last column is the position. */
interface Overlay {
  /**
   * Gives the batch as the log leaves it.
   *
   * @param stored false for the placeholder rows of keys that are only in the log
   */
  ColumnarBatch apply(ColumnarBatch base, boolean stored) throws IOException;
}
