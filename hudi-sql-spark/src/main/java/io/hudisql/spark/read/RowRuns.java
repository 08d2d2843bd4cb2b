package io.hudisql.spark.read;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Rows of a row group, as runs that neither touch nor overlap. */
final class RowRuns {
  /** From each run's first row to the row after its last. */
  private final NavigableMap<Long, Long> runs = new TreeMap<>();

  /** Runs are added in order. */
  void add(long first, long end) {
    Map.Entry<Long, Long> last = runs.lastEntry();
    runs.put(last != null && last.getValue() >= first ? last.getKey() : first, end);
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  boolean covers(long rowCount) {
    return runs.getOrDefault(0L, 0L) >= rowCount;
  }

  boolean overlap(long first, long last) {
    Map.Entry<Long, Long> run = runs.floorEntry(last);
    return run != null && run.getValue() > first;
  }

  long first() {
    return runs.firstKey();
  }

  long firstLength() {
    return Objects.requireNonNull(runs.get(first())) - first();
  }

  /** Takes off the first rows, at most so many of one run, and gives their start and their end. */
  long[] take(long most) {
    Map.Entry<Long, Long> run = Objects.requireNonNull(runs.pollFirstEntry());
    long end = Math.min(run.getValue(), run.getKey() + most);
    if (end < run.getValue()) {
      runs.put(end, run.getValue());
    }
    return new long[] {run.getKey(), end};
  }
}
