package io.hudisql.spark.ingest.debezium;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A TRUNCATE. Its event has no key, so it is in one partition, but it ends the rows of all. */
final class Truncation implements Serializable {
  private static final long serialVersionUID = 1L;

  @JsonProperty final int partition;
  @JsonProperty final long offset;

  /** The time of its Kafka record. */
  @JsonProperty final long sent;

  @JsonProperty final long address;
  @JsonProperty final long time;

  @JsonCreator
  Truncation(
      @JsonProperty("partition") int partition,
      @JsonProperty("offset") long offset,
      @JsonProperty("sent") long sent,
      @JsonProperty("address") long address,
      @JsonProperty("time") long time) {
    this.partition = partition;
    this.offset = offset;
    this.sent = sent;
    this.address = address;
    this.time = time;
  }

  /** Of two that are one event sent twice, the first. */
  static Truncation later(@Nullable Truncation known, Truncation found) {
    return known != null && known.covers(found) ? known : found;
  }

  boolean covers(Truncation other) {
    return covers(other.partition, other.offset, other.sent, other.address, other.time);
  }

  /** Whether an event came no later. As TRUNCATE locks its table, addresses can tell. */
  boolean covers(
      int eventPartition, long eventOffset, long eventSent, long eventAddress, long eventTime) {
    if (eventPartition == partition && eventOffset <= offset) {
      return true;
    }
    return (address == LogPlace.UNKNOWN || eventAddress == LogPlace.UNKNOWN)
        ? eventPartition != partition && eventSent <= sent
        : eventAddress <= address && eventTime <= time;
  }
}
