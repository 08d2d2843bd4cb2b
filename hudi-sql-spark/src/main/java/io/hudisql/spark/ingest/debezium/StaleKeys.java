package io.hudisql.spark.ingest.debezium;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.hudisql.planner.schema.FieldPath;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/**
 * The keys whose last events were rejected, so that the table may have older values than the
 * database. A placeholder must not take those. The topic's position names them in a list.
 */
final class StaleKeys implements Serializable {
  /** With more, every key counts as stale. */
  static final int MOST = 250_000;

  private static final long serialVersionUID = 1L;
  private static final int FORMAT = 1;

  private final StructType columns;
  private final boolean hasOverflowed;

  /** For some stale columns, the sorted hashes of the keys that have just those. */
  private final Map<BitSet, long[]> keys = new HashMap<>();

  /** The list. */
  static final class Stored {
    @JsonProperty int format = FORMAT;
    @JsonProperty boolean overflowed;
    @JsonProperty final List<Group> groups = new ArrayList<>();
  }

  /** It names the other columns, so that one that is new or renamed counts as stale. */
  static final class Group {
    @JsonProperty final List<String> intact = new ArrayList<>();
    @JsonProperty long[] keys = {};
  }

  private StaleKeys(StructType columns, boolean hasOverflowed) {
    this.columns = columns;
    this.hasOverflowed = hasOverflowed;
  }

  static StaleKeys none(StructType columns) {
    return new StaleKeys(columns, false);
  }

  static StaleKeys parse(JsonNode list, StructType columns, String table) throws IOException {
    Stored stored = TopicProgress.read(list, FORMAT, Stored.class, table);
    StaleKeys stale = new StaleKeys(columns, stored.overflowed);
    for (Group group : stored.groups) {
      BitSet bits = stale.allColumns();
      group.intact.stream()
          .mapToInt(name -> FieldPath.indexOf(columns, name))
          .filter(index -> index >= 0)
          .forEach(bits::clear);
      stale.add(bits, Arrays.stream(group.keys));
    }
    return stale;
  }

  Stored toStored() {
    Stored stored = new Stored();
    stored.overflowed = hasOverflowed;
    keys.forEach(
        (bits, hashes) -> {
          Group group = new Group();
          IntStream.range(0, columns.length())
              .filter(i -> !bits.get(i))
              .forEach(i -> group.intact.add(columns.fields()[i].name()));
          group.keys = hashes;
          stored.groups.add(group);
        });
    return stored;
  }

  boolean isEmpty() {
    return !hasOverflowed && keys.isEmpty();
  }

  boolean hasOverflowed() {
    return hasOverflowed;
  }

  /** The columns that are stale in a key's row. The caller may change them. */
  BitSet columnsOf(long keyHash) {
    for (Map.Entry<BitSet, long[]> group : keys.entrySet()) {
      if (Arrays.binarySearch(group.getValue(), keyHash) >= 0) {
        return (BitSet) group.getKey().clone();
      }
    }
    return hasOverflowed ? allColumns() : new BitSet(0);
  }

  /**
   * This very object if nothing changes.
   *
   * @param changed keys' hashes, each with the bits of the columns that are now stale
   */
  StaleKeys with(List<Tuple2<Long, long[]>> changed) {
    if (changed.isEmpty()) {
      return this;
    }
    Map<BitSet, LongStream.Builder> groups = new HashMap<>();
    Set<Long> replaced = new HashSet<>();
    for (Tuple2<Long, long[]> key : changed) {
      replaced.add(key._1());
      groups.computeIfAbsent(BitSet.valueOf(key._2()), bits -> LongStream.builder()).add(key._1());
    }
    StaleKeys next = none(columns);
    groups.forEach((bits, hashes) -> next.add(bits, hashes.build()));
    keys.forEach(
        (bits, hashes) ->
            next.add(bits, Arrays.stream(hashes).filter(hash -> !replaced.contains(hash))));
    return next.keys.values().stream().mapToLong(hashes -> hashes.length).sum() > MOST
        ? overflowed()
        : next;
  }

  StaleKeys overflowed() {
    return new StaleKeys(columns, true);
  }

  private void add(BitSet bits, LongStream hashes) {
    long[] all =
        LongStream.concat(Arrays.stream(keys.getOrDefault(bits, new long[0])), hashes)
            .sorted()
            .toArray();
    if (!bits.isEmpty() && all.length > 0) {
      keys.put(bits, all);
    }
  }

  private BitSet allColumns() {
    BitSet all = new BitSet();
    all.set(0, columns.length());
    return all;
  }
}
