package io.hudisql.core.fetch;

import java.io.IOException;
import java.util.Collections;
import java.util.List;

/** What a reader is going to read, so that it can be fetched together. */
public interface ReadPlan {
  ReadPlan NONE = position -> Collections.emptyList();

  /** The ranges that are read along with this position, in any order; none if that is unknown. */
  List<ByteRange> around(long position) throws IOException;

  /** False if the reader goes back and forth among those ranges, so that all must be held. */
  default boolean isInOrder() {
    return true;
  }
}
