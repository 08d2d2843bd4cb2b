package io.hudisql.planner.stage;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The ranges over which one task's numbers rise. If no two ranges meet, no number repeats, and
 * nobody need look at the numbers again.
 */
final class Runs implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_RUNS = 64;

  /** A step this many times the usual one ends a run, since another task may have what it skips. */
  private static final int LEAP = 1024;

  private final List<long[]> ended = new ArrayList<>();
  private long first;
  private long last;
  private long count;
  private boolean unknown;

  void add(long number) {
    if (unknown) {
      return;
    }
    if (count > 0 && (number <= last || leapsTo(number))) {
      ended.add(new long[] {first, last});
      count = 0;
      if (ended.size() > MOST_RUNS) {
        giveUp();
      }
    }
    first = count++ == 0 ? number : first;
    last = number;
  }

  private boolean leapsTo(long number) {
    return count >= LEAP
        && ((double) number - (double) last) * (double) count
            > LEAP * ((double) last - (double) first);
  }

  void giveUp() {
    unknown = true;
    ended.clear();
  }

  /** True only if no number occurs twice among all the tasks. */
  static boolean areApart(List<Runs> tasks) {
    List<long[]> all = new ArrayList<>();
    for (Runs task : tasks) {
      if (task.unknown) {
        return false;
      }
      all.addAll(task.ended);
      if (task.count > 0) {
        all.add(new long[] {task.first, task.last});
      }
    }
    all.sort(Comparator.comparingLong(run -> run[0]));
    return IntStream.range(1, all.size()).allMatch(i -> all.get(i - 1)[1] < all.get(i)[0]);
  }
}
