package io.hudisql.planner.stage;

import java.io.Serializable;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One task's hashes or addresses, kept only while all tasks' together would be few. */
public final class Numbers implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_ON_DRIVER = 1 << 18;

  final Runs runs = new Runs();
  private final CappedBytes values;

  public Numbers(int tasks) {
    values = new CappedBytes(MOST_ON_DRIVER / Math.max(1, tasks) * Long.BYTES);
  }

  public void add(long value) {
    runs.add(value);
    keep(value);
  }

  /** For a hash, whose {@link #runs} are those of what it was made from. */
  void keep(long value) {
    values.addLong(value);
  }

  static long count(List<Numbers> tasks) {
    return tasks.stream().mapToLong(task -> task.values.length() / Long.BYTES).sum();
  }

  /** All the numbers, sorted; nothing if they were too many to keep. */
  public static Optional<long[]> sorted(List<Numbers> tasks) {
    if (!tasks.stream().allMatch(task -> task.values.isWhole())) {
      return Optional.empty();
    }
    long[] all = new long[(int) count(tasks)];
    LongBuffer target = LongBuffer.wrap(all);
    tasks.forEach(task -> target.put(task.values.content().asLongBuffer()));
    Arrays.sort(all);
    return Optional.of(all);
  }
}
