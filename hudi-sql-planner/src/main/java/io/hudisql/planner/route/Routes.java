package io.hudisql.planner.route;

import io.hudisql.planner.stage.Change;
import io.hudisql.planner.stage.ChangeSummary;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import io.hudisql.table.write.InsertGroup;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * The destination of each staged change, and the task that writes each destination. That is the
 * task which already holds most of its changes, unless this would leave cores idle.
 */
public final class Routes implements Serializable {
  private static final long serialVersionUID = 1L;
  static final int NOWHERE = -1;

  private static final long MOST_BYTES_PER_TASK = 1L << 30;

  private final List<Destination> destinations;
  private final Map<Integer, Integer> bySlice = new HashMap<>();

  /** For each staged task and each of its insert groups: destination and row count, in turn. */
  private final List<List<long[]>> byGroup = new ArrayList<>();

  private final int[] homes;
  private int tasks;
  private boolean shuffles;

  public Routes(
      List<Destination> destinations,
      List<ChangeSummary> staged,
      Map<Integer, Destination> ofSlice,
      Map<InsertGroup, List<Destination>> ofGroup,
      int cores) {
    this.destinations = destinations;
    homes = new int[destinations.size()];
    Map<Destination, Integer> numbers = new HashMap<>();
    destinations.forEach(destination -> numbers.put(destination, numbers.size()));
    ofSlice.forEach(
        (slice, destination) ->
            bySlice.put(slice, Objects.requireNonNull(numbers.get(destination))));
    List<Map<Integer, Long>> bytesByTask =
        destinations.stream()
            .map(destination -> new HashMap<Integer, Long>())
            .collect(Collectors.toList());
    long[] room = destinations.stream().mapToLong(Destination::inserts).toArray();
    for (ChangeSummary summary : staged) {
      int task = byGroup.size();
      summary
          .bySlice()
          .forEach(
              (slice, tally) ->
                  bytesByTask.get(destinationOf(slice)).merge(task, tally.bytes(), Long::sum));
      List<long[]> shares = new ArrayList<>();
      for (int group = 0; group < summary.groups().size(); group++) {
        ChangeSummary.Tally tally = summary.byGroup().get(group);
        LongStream.Builder share = LongStream.builder();
        long left = tally.rows();
        for (Destination destination :
            Objects.requireNonNull(ofGroup.get(summary.groups().get(group)))) {
          int number = Objects.requireNonNull(numbers.get(destination));
          long rows = Math.min(left, room[number]);
          if (rows > 0) {
            share.add(number).add(rows);
            bytesByTask.get(number).merge(task, rows * (tally.bytes() / tally.rows()), Long::sum);
            room[number] -= rows;
            left -= rows;
          }
        }
        shares.add(share.build().toArray());
      }
      byGroup.add(shares);
    }
    chooseHomes(bytesByTask, cores);
  }

  private void chooseHomes(List<Map<Integer, Long>> bytesByTask, int cores) {
    long[] costs = new long[homes.length];
    for (int number = 0; number < costs.length; number++) {
      Destination destination = destinations.get(number);
      long stored =
          destination.mode() == Destination.Mode.REWRITE
              ? destination.slice().map(Slice::bytes).orElse(0L)
              : 0;
      costs[number] =
          (1 << 20)
              + stored
              + bytesByTask.get(number).values().stream().mapToLong(Long::longValue).sum();
    }
    long fairShare =
        Math.min(
            MOST_BYTES_PER_TASK, Math.max(8 << 20, Arrays.stream(costs).sum() / cores * 5 / 4));
    List<Long> loads = new ArrayList<>(Collections.nCopies(byGroup.size(), 0L));
    int spare = -1;
    for (int number = 0; number < homes.length; number++) {
      Map<Integer, Long> holders = bytesByTask.get(number);
      int home =
          holders.entrySet().stream()
              .max(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .orElse(spare);
      long cost = costs[number];
      IntPredicate hasRoom =
          task -> task >= 0 && (loads.get(task) == 0 || loads.get(task) + cost <= fairShare);
      if (!hasRoom.test(home)) {
        if (!hasRoom.test(spare)) {
          spare = loads.size();
          loads.add(0L);
        }
        home = spare;
      }
      homes[number] = home;
      loads.set(home, loads.get(home) + cost);
      shuffles |= holders.size() > (holders.containsKey(home) ? 1 : 0);
    }
    tasks = loads.size();
  }

  public List<Destination> destinations() {
    return destinations;
  }

  /** The staged tasks, and after them those that only write. */
  int tasks() {
    return tasks;
  }

  int home(int destination) {
    return homes[destination];
  }

  /** Whether any change is held by another task than the one that writes it. */
  boolean shuffles() {
    return shuffles;
  }

  private int destinationOf(int slice) {
    return Objects.requireNonNull(bySlice.get(slice));
  }

  /** Gives the destination of each change of one staged task, called in their order. */
  ToIntFunction<Change> router(int task) {
    List<long[]> shares = task < byGroup.size() ? byGroup.get(task) : Collections.emptyList();
    int[] current = new int[shares.size()];
    long[] sent = new long[shares.size()];
    return change -> {
      if (!change.isInsert()) {
        return change.kind() == Change.SKIPPED ? NOWHERE : destinationOf(change.slice());
      }
      int group = change.group();
      long[] share = shares.get(group);
      if (sent[group]++ == share[current[group] + 1]) {
        current[group] += 2;
        sent[group] = 1;
      }
      return (int) share[current[group]];
    };
  }
}
