package io.hudisql.planner.stage;

import io.hudisql.planner.compat.HashFilter;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The hashes of one task's join keys, kept while a filter of all tasks' would be small. */
final class KeyHashes implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_ON_DRIVER = 1 << 22;

  private final CappedBytes hashes;

  KeyHashes(int tasks) {
    hashes = new CappedBytes(MOST_ON_DRIVER / Math.max(1, tasks) * Integer.BYTES);
  }

  void add(long hash) {
    hashes.addInt((int) hash);
  }

  /** Nothing if some task had too many. */
  static Optional<HashFilter.Bits> filter(List<KeyHashes> tasks) {
    return tasks.stream().allMatch(task -> task.hashes.isWhole())
        ? Optional.of(
            new HashFilter.Bits(tasks.stream().map(KeyHashes::all).collect(Collectors.toList())))
        : Optional.empty();
  }

  private int[] all() {
    int[] all = new int[(int) hashes.length() / Integer.BYTES];
    hashes.content().asIntBuffer().get(all);
    return all;
  }
}
