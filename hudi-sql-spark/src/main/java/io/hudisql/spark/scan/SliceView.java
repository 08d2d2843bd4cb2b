package io.hudisql.spark.scan;

import io.hudisql.table.snapshot.Slice;
import java.util.Collections;
import java.util.stream.Stream;

/** What a query makes of a slice's logs. */
public enum SliceView {
  MERGED,
  /** Hudi's read-optimized query. */
  BASE_FILES,
  /** Hudi's {@code skip_merge}: every record of the logs, beside the base rows. */
  UNMERGED;

  Stream<Slice> partsOf(Slice slice) {
    if (this == MERGED || slice.logs().isEmpty()) {
      return Stream.of(slice);
    }
    Stream<Slice> base =
        Stream.of(slice.withLogs(Collections.emptyList())).filter(part -> part.base().isPresent());
    return this == BASE_FILES ? base : Stream.concat(base, Stream.of(slice.unmergedLogs()));
  }
}
