package io.hudisql.spark.upkeep;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.SortedGroups;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Finds the files of a table with CLUSTER BY that are worth sorting together. Only a slice that has
 * changed since its partition was last put in order gives cause, so a second pass finds nothing.
 */
final class Disorder {
  /**
   * Changed files draw in the older ones that they overlap only up to this many times their size.
   * So a few scattered rows wait in a file of their own, and a row is seldom rewritten.
   */
  private static final int MOST_GROWTH = 8;

  private static final int FILES_ALWAYS_DRAWN_IN = 4;

  private final long maxFileBytes;
  private final boolean onACurve;
  private final Map<String, List<Slice>> partitions;
  private final Set<Slice> changed = new HashSet<>();
  private final ValueBoxes boxes;

  Disorder(
      SparkSession session,
      Snapshot snapshot,
      Target target,
      List<Slice> slices,
      List<Expression> columns) {
    maxFileBytes = snapshot.definition().settings().maxFileBytes();
    onACurve = columns.size() > 1;
    partitions = slices.stream().collect(Collectors.groupingBy(Slice::partition));
    List<Slice> compared = new ArrayList<>();
    for (List<Slice> partition : partitions.values()) {
      String lastInOrder =
          partition.stream()
              .filter(slice -> SortedGroups.isMarked(snapshot.definition(), slice))
              .map(Slice::baseInstant)
              .max(Comparator.naturalOrder())
              .orElse("");
      List<Slice> since =
          partition.stream()
              .filter(
                  slice ->
                      !slice.logs().isEmpty() || slice.baseInstant().compareTo(lastInOrder) > 0)
              .collect(Collectors.toList());
      changed.addAll(since);
      compared.addAll(
          since.isEmpty() || partition.size() == 1 ? Collections.emptyList() : partition);
    }
    boxes = new ValueBoxes(session, snapshot, target, compared, columns);
  }

  /** Each slice, together with those that it should be sorted with. */
  List<List<Slice>> bins() {
    return partitions.values().stream()
        .flatMap(partition -> withSmallNeighbours(binsOf(partition)).stream())
        .collect(Collectors.toList());
  }

  /** Whether a slice that is alone in its bin should be sorted all the same. */
  boolean affects(Slice slice) {
    return !slice.logs().isEmpty() || (changed.contains(slice) && slice.bytes() > 2 * maxFileBytes);
  }

  private List<List<Slice>> binsOf(List<Slice> partition) {
    Map<Boolean, List<Slice>> byChange =
        partition.stream().collect(Collectors.partitioningBy(changed::contains));
    List<Slice> settled = byChange.getOrDefault(false, Collections.emptyList());
    Set<Slice> chosen = new HashSet<>();
    for (List<Slice> tangle : tangles(byChange.getOrDefault(true, Collections.emptyList()))) {
      chosen.addAll(tangle);
      chosen.addAll(drawnIn(tangle, settled));
    }
    List<List<Slice>> bins = tangles(chosen);
    settled.stream()
        .filter(slice -> !chosen.contains(slice))
        .forEach(slice -> bins.add(Collections.singletonList(slice)));
    bins.sort(Comparator.comparing(bin -> bin.get(0), boxes.byStart()));
    return bins;
  }

  /**
   * Groups the slices whose ranges overlap. With several columns they are one group, since files
   * that lie side by side in one column may each span all of another.
   */
  private List<List<Slice>> tangles(Collection<Slice> slices) {
    List<Slice> ordered = new ArrayList<>(slices);
    ordered.sort(boxes.byStart());
    List<List<Slice>> tangles = new ArrayList<>();
    Slice furthest = null;
    for (Slice slice : ordered) {
      if (furthest == null || !(onACurve || boxes.overlap(furthest, slice))) {
        tangles.add(new ArrayList<>());
      }
      tangles.get(tangles.size() - 1).add(slice);
      furthest = furthest == null || boxes.byEnd().compare(slice, furthest) > 0 ? slice : furthest;
    }
    return tangles;
  }

  /** Of the slices that a tangle overlaps, those of the latest commits, while they are not many. */
  private List<Slice> drawnIn(List<Slice> tangle, List<Slice> settled) {
    List<Slice> overlapped =
        settled.stream()
            .filter(slice -> tangle.stream().anyMatch(own -> boxes.overlap(own, slice)))
            .collect(Collectors.toList());
    if (overlapped.size() <= FILES_ALWAYS_DRAWN_IN) {
      return overlapped;
    }
    NavigableMap<String, List<Slice>> layers =
        overlapped.stream()
            .collect(Collectors.groupingBy(Slice::baseInstant, TreeMap::new, Collectors.toList()));
    List<Slice> drawn = new ArrayList<>();
    long bytes = Clustering.bytes(tangle);
    for (List<Slice> layer : layers.descendingMap().values()) {
      if (Clustering.bytes(layer) > MOST_GROWTH * bytes) {
        break;
      }
      drawn.addAll(layer);
      bytes += Clustering.bytes(layer);
    }
    return drawn;
  }

  /** Joins the bins that follow each other and fit into one file, where one has changed. */
  private List<List<Slice>> withSmallNeighbours(List<List<Slice>> bins) {
    List<List<Slice>> joined = new ArrayList<>();
    List<Slice> last = new ArrayList<>();
    long bytes = 0;
    for (List<Slice> bin : bins) {
      if (last.isEmpty()
          || bytes + Clustering.bytes(bin) > maxFileBytes
          || (Collections.disjoint(changed, bin) && Collections.disjoint(changed, last))) {
        last = new ArrayList<>();
        joined.add(last);
        bytes = 0;
      }
      last.addAll(bin);
      bytes += Clustering.bytes(bin);
    }
    return joined;
  }
}
