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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * The destination of each staged change, and the task that writes each destination. That task runs
 * where most of its changes are held, unless this would leave cores idle.
 */
public final class Routes implements Serializable {
  private static final long serialVersionUID = 1L;
  static final int NOWHERE = -1;

  private static final long MOST_BYTES_PER_TASK = 1L << 30;

  /**
   * To read a staged task more often than this, and more than so many bytes, costs more than a
   * shuffle.
   */
  private static final int MOST_READERS = 3;

  private static final long FEW_BYTES = 32 << 20;

  /** The id of the one executor of a local Spark. */
  private static final String DRIVER = "driver";

  private final List<Destination> destinations;
  private final Map<Integer, Integer> bySlice = new HashMap<>();

  /** For each staged task and each of its insert groups: destination and row count, in turn. */
  private final List<List<long[]>> byGroup = new ArrayList<>();

  private final int[] homes;

  /** For each writing task, the staged tasks whose changes it reads where they are. */
  private final List<SortedSet<Integer>> sources = new ArrayList<>();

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
    chooseSources(bytesByTask, staged);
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
    }
  }

  /** Numbers the homes anew, so that no task is started that has nothing to write. */
  private void chooseSources(List<Map<Integer, Long>> bytesByTask, List<ChangeSummary> staged) {
    SortedMap<Integer, Set<Integer>> holdersByHome = new TreeMap<>();
    long[] bytes = new long[staged.size()];
    for (int number = 0; number < homes.length; number++) {
      bytesByTask.get(number).forEach((task, share) -> bytes[task] += share);
      holdersByHome
          .computeIfAbsent(homes[number], home -> new HashSet<>())
          .addAll(bytesByTask.get(number).keySet());
    }
    int[] readers = new int[staged.size()];
    holdersByHome.values().forEach(holders -> holders.forEach(task -> readers[task]++));
    holdersByHome.forEach(
        (home, holders) -> {
          // Where a task that holds nothing will run is known only if all run in the driver.
          String executor = home < staged.size() ? staged.get(home).executor() : DRIVER;
          SortedSet<Integer> near = new TreeSet<>();
          for (int task : holders) {
            boolean cheap =
                readers[task] <= MOST_READERS || readers[task] * bytes[task] <= FEW_BYTES;
            if (task == home || (cheap && staged.get(task).executor().equals(executor))) {
              near.add(task);
            }
          }
          sources.add(near);
          shuffles |= near.size() < holders.size();
        });
    List<Integer> used = new ArrayList<>(holdersByHome.keySet());
    Arrays.setAll(homes, number -> Collections.binarySearch(used, homes[number]));
  }

  public List<Destination> destinations() {
    return destinations;
  }

  /** About how many objects this is made of. */
  int size() {
    return destinations.size() + byGroup.stream().mapToInt(shares -> shares.size() + 1).sum();
  }

  /** For each writing task, the staged tasks that it reads itself. */
  List<SortedSet<Integer>> sources() {
    return sources;
  }

  int home(int destination) {
    return homes[destination];
  }

  /** Whether any change must be sent to the task that writes it. */
  boolean shuffles() {
    return shuffles;
  }

  private int destinationOf(int slice) {
    return Objects.requireNonNull(bySlice.get(slice));
  }

  /** Gives the destination of each change of one staged task, called in their order. */
  ToIntFunction<Change> router(int task) {
    List<long[]> shares = byGroup.get(task);
    int[] current = new int[shares.size()];
    long[] sent = new long[shares.size()];
    return change -> {
      if (!change.isInsert()) {
        return change.kind() == Change.SKIPPED ? NOWHERE : destinationOf(change.slice());
      }
      if (shares.isEmpty()) {
        // The task's new rows have been staged again, in another order.
        return NOWHERE;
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
