package io.hudisql.spark.scan;

import io.hudisql.table.snapshot.Slice;
import java.util.Collections;
import java.util.stream.Stream;

/** What a query makes of a slice's logs. */
public enum SliceView {
  MERGED,
  /** Hudi's read-optimized query. */
  BASE_FILES,
  /** Hudi's {@code skip_merge}: each file's rows, beside those of the others. */
  UNMERGED;

  Stream<Slice> partsOf(Slice slice) {
    if (this == MERGED || slice.logs().isEmpty()) {
      return Stream.of(slice);
    }
    Stream<Slice> base =
        Stream.of(slice.withLogs(Collections.emptyList())).filter(part -> part.base().isPresent());
    return this == BASE_FILES
        ? base
        : Stream.concat(
            base,
            slice.logs().stream()
                .map(
                    log ->
                        new Slice(
                            slice.partition(),
                            slice.fileId(),
                            slice.baseInstant(),
                            null,
                            Collections.singletonList(log))));
  }
}
