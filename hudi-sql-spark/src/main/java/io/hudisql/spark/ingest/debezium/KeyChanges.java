package io.hudisql.spark.ingest.debezium;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A change of key comes as a delete and a create at one address, perhaps in two partitions. The
 * create may have placeholders, whose values are those of the deleted row.
 */
final class KeyChanges {
  private final Map<Long, Half> unpaired = new HashMap<>();

  /** Leads from a key's hash towards the one that stands for its group. */
  private final Map<Integer, Integer> links = new HashMap<>();

  /** The delete or the create. */
  static final class Half implements Serializable {
    private static final long serialVersionUID = 1L;

    final long address;
    final int keyHash;
    final long sent;
    final boolean hasPlaceholders;

    Half(long address, int keyHash, long sent, boolean hasPlaceholders) {
      this.address = address;
      this.keyHash = keyHash;
      this.sent = sent;
      this.hasPlaceholders = hasPlaceholders;
    }
  }

  /** The address of the other half. */
  static long partner(long address) {
    return address ^ 1;
  }

  void add(Half half) {
    Half other = unpaired.remove(partner(half.address));
    if (other == null) {
      unpaired.put(half.address, half);
    } else if (half.hasPlaceholders || other.hasPlaceholders) {
      links.put(groupOf(half.keyHash), groupOf(other.keyHash));
    }
  }

  private int groupOf(int keyHash) {
    links.putIfAbsent(keyHash, keyHash);
    int at = keyHash;
    for (int next = link(at); next != at; next = link(at)) {
      // Shortens the path for the next time.
      links.put(at, link(next));
      at = next;
    }
    return at;
  }

  private int link(int keyHash) {
    return links.getOrDefault(keyHash, keyHash);
  }

  /** When the first half that lacks its partner was sent. */
  OptionalLong firstUnpaired() {
    return unpaired.values().stream().mapToLong(half -> half.sent).min();
  }

  /** For the hash of each key that hands values to another or gets some, its group. */
  Map<Integer, Integer> groups() {
    Map<Integer, Integer> groups = new HashMap<>();
    new ArrayList<>(links.keySet()).forEach(keyHash -> groups.put(keyHash, groupOf(keyHash)));
    return groups;
  }
}
