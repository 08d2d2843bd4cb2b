package io.hudisql.core.write;

import io.hudisql.core.parquet.RowBuffer;

/** One row of the engine, which can add some of its columns to a buffer. */
public interface RowValues {
  /**
   * Adds one entry, or more for a repeated column, to each leaf of {@code rows} from {@code
   * firstLeaf}.
   */
  void addTo(RowBuffer rows, int firstLeaf);
}
