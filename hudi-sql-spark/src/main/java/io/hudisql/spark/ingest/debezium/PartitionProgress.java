package io.hudisql.spark.ingest.debezium;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The stretch of the database's log that one Kafka partition has given without a gap. A connector
 * that restarts sends the end of it again. An event counts as such a repeat only on good evidence,
 * since repeats that are applied in their order still end in the right rows.
 */
final class PartitionProgress implements Serializable {
  private static final long serialVersionUID = 1L;

  @JsonProperty private long nextOffset;
  @JsonProperty private @Nullable LogPlace first;
  @JsonProperty private @Nullable LogPlace last;

  /** A restored database uses its addresses again, but at later times. */
  @JsonProperty private long latestTime;

  /** The hash of the last record's key, if that record was a delete. */
  @JsonProperty private @Nullable Integer deletedKey;

  /** The furthest place that this batch has reached. */
  long reachedCommit;

  long reachedAddress;

  /** Notes the next record, and returns whether it comes right after a delete of its key. */
  boolean advance(long offset, byte @Nullable [] key) {
    if (offset != nextOffset) {
      // Compaction may have left only the repeat of an event.
      first = null;
      deletedKey = null;
    }
    boolean follows = deletedKey != null && deletedKey == Arrays.hashCode(key);
    nextOffset = offset + 1;
    deletedKey = null;
    return follows;
  }

  void noteDelete(byte @Nullable [] key) {
    deletedKey = Arrays.hashCode(key);
  }

  /**
   * Returns whether the event is new, and if so notes it.
   *
   * @param isAlone whether no other event can have its address, as the rows of a COPY do
   */
  boolean take(LogPlace event, boolean isAlone) {
    if (first == null
        || last == null
        || !event.server.equals(last.server)
        || event.isBefore(first)) {
      first = event;
      latestTime = event.time;
    } else if (event.time <= latestTime
        && (event.isBefore(last) || (isAlone && event.address == last.address))) {
      return false;
    }
    last = event;
    latestTime = Math.max(latestTime, event.time);
    if (event.after > reachedCommit
        || (event.after == reachedCommit && event.address > reachedAddress)) {
      reachedCommit = event.after;
      reachedAddress = event.address;
    }
    return true;
  }
}
