package io.hudisql.planner.stage;

import io.hudisql.planner.compat.HashFilter;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The hashes of one task's join keys, kept while a filter of all tasks' would be small. */
final class KeyHashes implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_ON_DRIVER = 1 << 22;

  private final int limit;
  private int[] hashes = new int[0];
  private long count;

  KeyHashes(int tasks) {
    limit = MOST_ON_DRIVER / Math.max(1, tasks);
  }

  void add(long hash) {
    if (count < limit) {
      if (count == hashes.length) {
        hashes = Arrays.copyOf(hashes, (int) Math.min(limit, 2 * count + 16));
      }
      hashes[(int) count] = (int) hash;
    } else if (count == limit) {
      hashes = new int[0];
    }
    count++;
  }

  /** Nothing if some task had too many. */
  static Optional<HashFilter.Bits> filter(List<KeyHashes> tasks) {
    return tasks.stream().anyMatch(task -> task.count > task.limit)
        ? Optional.empty()
        : Optional.of(
            new HashFilter.Bits(
                tasks.stream()
                    .map(task -> Arrays.copyOf(task.hashes, (int) task.count))
                    .collect(Collectors.toList())));
  }
}
