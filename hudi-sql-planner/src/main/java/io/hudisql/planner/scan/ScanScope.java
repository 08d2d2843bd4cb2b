package io.hudisql.planner.scan;

import io.hudisql.table.commit.Footprint;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Which slices of a snapshot a scan may read, and whom it tells what it read. */
public final class ScanScope {
  private static final int MOST_SLICES_OF_LONE_TASK = 32;

  private final Consumer<Predicate<String>> reads;
  private final @Nullable List<Slice> slices;
  private final ToIntFunction<Slice> numbers;
  private List<List<Slice>> tasks = Collections.emptyList();
  private @Nullable Function<Slice, Stream<Slice>> parts;
  private Demand demand = Demand.ANY;

  private ScanScope(
      Consumer<Predicate<String>> reads,
      @Nullable List<Slice> slices,
      ToIntFunction<Slice> numbers) {
    this.reads = reads;
    this.slices = slices;
    this.numbers = numbers;
  }

  public static ScanScope unrecorded() {
    return recordedIn(new Footprint());
  }

  public static ScanScope recordedIn(Footprint footprint) {
    return new ScanScope(footprint::read, null, slice -> 0);
  }

  /** Just these slices, which the caller has already pruned, recorded and numbered. */
  public static ScanScope of(List<Slice> slices, ToIntFunction<Slice> numbers) {
    return new ScanScope(partitions -> {}, slices, numbers);
  }

  public List<Slice> candidates(TableSnapshot snapshot, Predicate<String> partitions) {
    reads.accept(partitions);
    List<Slice> whole =
        slices == null
            ? snapshot.slices(partitions)
            : slices.stream()
                .filter(slice -> partitions.test(slice.partition()))
                .collect(Collectors.toList());
    return parts == null ? whole : whole.stream().flatMap(parts).collect(Collectors.toList());
  }

  /** This scope, with other slices, or none, in the place of each. */
  public ScanScope inParts(Function<Slice, Stream<Slice>> partsOfSlice) {
    ScanScope scope = new ScanScope(reads, slices, numbers);
    scope.parts = partsOfSlice;
    scope.demand = demand;
    return scope;
  }

  /** This scope, with the slices that each task must read; none leaves that to the scan. */
  public ScanScope inTasks(List<List<Slice>> fixedTasks) {
    ScanScope scope = new ScanScope(reads, slices, numbers);
    scope.tasks = fixedTasks;
    return scope;
  }

  /** This scope, for a query that does this with the rows. */
  public ScanScope with(Demand newDemand) {
    ScanScope scope = inTasks(tasks);
    scope.parts = parts;
    scope.demand = newDemand;
    return scope;
  }

  public Demand demand() {
    return demand;
  }

  public boolean fitsOneTask(SparkSession session, List<Slice> remaining) {
    return tasks.size() <= 1
        && remaining.size() <= MOST_SLICES_OF_LONE_TASK
        && tasks(session, remaining).size() <= 1;
  }

  /** Whether the caller has listed the slices, and not left that to the snapshot. */
  public boolean hasOwnSlices() {
    return slices != null;
  }

  /** Whether indexes of keys have nothing to add: they know only the latest rows. */
  public boolean isPruned() {
    return slices != null || parts != null;
  }

  /** Fixed tasks keep their number and order even when pruning has left some with nothing. */
  public List<List<SlicePart>> tasks(SparkSession session, List<Slice> remaining) {
    if (tasks.isEmpty()) {
      return ScanTasks.pack(session, remaining, numbers);
    }
    Set<Slice> wanted = new HashSet<>(remaining);
    return tasks.stream()
        .map(
            task ->
                task.stream()
                    .filter(wanted::contains)
                    .map(slice -> new SlicePart(slice, numbers.applyAsInt(slice), 0, 1))
                    .collect(Collectors.toList()))
        .collect(Collectors.toList());
  }
}
