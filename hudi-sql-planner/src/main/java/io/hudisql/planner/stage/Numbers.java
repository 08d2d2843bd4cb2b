package io.hudisql.planner.stage;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One task's hashes or addresses, kept only while all tasks' together would be few. */
public final class Numbers implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_ON_DRIVER = 1 << 18;

  final Runs runs = new Runs();
  private final int limit;
  private long[] values = new long[0];
  private long count;

  public Numbers(int tasks) {
    limit = MOST_ON_DRIVER / Math.max(1, tasks);
  }

  public void add(long value) {
    runs.add(value);
    keep(value);
  }

  /** For a hash, whose {@link #runs} are those of what it was made from. */
  void keep(long value) {
    if (count < limit) {
      if (count == values.length) {
        values = Arrays.copyOf(values, (int) Math.min(limit, 2 * count + 16));
      }
      values[(int) count] = value;
    } else if (count == limit) {
      values = new long[0];
    }
    count++;
  }

  static long count(List<Numbers> tasks) {
    return tasks.stream().mapToLong(task -> task.count).sum();
  }

  /** All the numbers, sorted; nothing if they were too many to keep. */
  public static Optional<long[]> sorted(List<Numbers> tasks) {
    if (tasks.stream().anyMatch(task -> task.count > task.limit)) {
      return Optional.empty();
    }
    long[] all =
        tasks.stream()
            .flatMapToLong(task -> Arrays.stream(task.values, 0, (int) task.count))
            .toArray();
    Arrays.sort(all);
    return Optional.of(all);
  }
}
