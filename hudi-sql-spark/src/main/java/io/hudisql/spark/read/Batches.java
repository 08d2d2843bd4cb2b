package io.hudisql.spark.read;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** A stream of column batches, each valid until the next is asked for. */
public interface Batches extends Closeable {
  @Nullable ColumnarBatch next() throws IOException;

  /** Our decoder of the base file, if rows that no log record is for come from it unchanged. */
  default Optional<DecodedBatches> decoder() {
    return Optional.empty();
  }
}
