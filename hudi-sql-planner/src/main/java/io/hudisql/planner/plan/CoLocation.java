package io.hudisql.planner.plan;

import io.hudisql.planner.scan.Bounds;
import io.hudisql.planner.scan.ScanTasks;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.StagedSource;
import io.hudisql.planner.statement.JoinKeys;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.jspecify.annotations.Nullable;

/**
 * Splits the target into tasks that share no join key, by partition values and key ranges. Each
 * source row then goes to the one task that can hold its matches, and the target is not shuffled.
 */
final class CoLocation implements StagedSource.Placement {
  private static final long serialVersionUID = 1L;
  private static final long MOST_BYTES_PER_TASK = 2L << 30;

  /** A source larger than this many times the target is mostly new rows, which want more tasks. */
  private static final int MOST_SOURCE_BYTES_PER_BYTE = 10;

  private final int[] partitionKeys;
  private final int rangeKey;

  /** For each partition's values, the task of the keys from each least key on. */
  private final Map<List<@Nullable Object>, NavigableMap<Object, Integer>> routes = new HashMap<>();

  private final transient List<List<Slice>> tasks = new ArrayList<>();

  private CoLocation(int[] partitionKeys, int rangeKey) {
    this.partitionKeys = partitionKeys;
    this.rangeKey = rangeKey;
  }

  static CoLocation inOneTask(List<Slice> slices) {
    CoLocation layout = new CoLocation(new int[0], -1);
    layout.tasks.add(slices);
    return layout;
  }

  /** Nothing if the slices overlap so much that some cores would have no work. */
  static Optional<CoLocation> of(
      SparkSession session,
      TableSnapshot snapshot,
      TableSchema schema,
      JoinKeys keys,
      List<Slice> slices,
      long sourceBytes) {
    Partitioning partitioning = new Partitioning(schema);
    long bytes = slices.stream().mapToLong(Slice::bytes).sum();
    if (sourceBytes > MOST_SOURCE_BYTES_PER_BYTE * bytes
        || !slices.stream()
            .allMatch(slice -> partitioning.valuesOf(slice.partition()).isPresent())) {
      return Optional.empty();
    }
    Map<Integer, String> inPath = new TreeMap<>();
    Map<Slice, Bounds> bounds = Collections.emptyMap();
    int rangeKey = -1;
    for (int key = 0; key < keys.targetSides().size(); key++) {
      Expression column = keys.targetSides().get(key);
      if (column instanceof Attribute
          && !(column.dataType() instanceof FloatType || column.dataType() instanceof DoubleType)) {
        String name = ((Attribute) column).name();
        if (partitioning.columnsInPath().stream().anyMatch(field -> field.name().equals(name))) {
          inPath.put(key, name);
        } else if (rangeKey < 0) {
          bounds =
              TableReader.LINE.bounds(snapshot, slices, (Attribute) column, keys.isNullSafe(key));
          rangeKey = bounds.size() == slices.size() ? key : -1;
        }
      }
    }
    Map<List<@Nullable Object>, List<Slice>> byValues =
        slices.stream()
            .collect(
                Collectors.groupingBy(
                    slice ->
                        inPath.values().stream()
                            .map(partitioning.valuesOf(slice.partition()).get()::get)
                            .collect(Collectors.toList()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    CoLocation layout =
        new CoLocation(inPath.keySet().stream().mapToInt(key -> key).toArray(), rangeKey);
    Comparator<Object> order =
        rangeKey < 0
            ? new AllEqual()
            : TypeUtils.getInterpretedOrdering(keys.targetSides().get(rangeKey).dataType());
    List<Cluster> clusters = new ArrayList<>();
    for (Map.Entry<List<@Nullable Object>, List<Slice>> partition : byValues.entrySet()) {
      NavigableMap<Object, Integer> route = new TreeMap<>(order);
      layout.routes.put(partition.getKey(), route);
      overlapping(partition.getValue(), rangeKey < 0 ? null : bounds, order)
          .forEach((least, own) -> clusters.add(new Cluster(route, least, own)));
    }
    long taskBytes = ScanTasks.taskBytes(session, bytes);
    long fairShare = Math.max(taskBytes, bytes / session.sparkContext().defaultParallelism());
    if (clusters.stream()
        .anyMatch(cluster -> cluster.bytes() > Math.min(MOST_BYTES_PER_TASK, fairShare * 3 / 2))) {
      return Optional.empty();
    }
    for (List<Cluster> task : ScanTasks.pack(clusters, Cluster::bytes, taskBytes)) {
      task.forEach(cluster -> cluster.route.put(cluster.least, layout.tasks.size()));
      layout.tasks.add(
          task.stream().flatMap(cluster -> cluster.slices.stream()).collect(Collectors.toList()));
    }
    return Optional.of(layout);
  }

  /** The slices of one partition that must be in one task. */
  private static final class Cluster {
    final Map<Object, Integer> route;
    final Object least;
    final List<Slice> slices;

    Cluster(Map<Object, Integer> route, Object least, List<Slice> slices) {
      this.route = route;
      this.least = least;
      this.slices = slices;
    }

    long bytes() {
      return slices.stream().mapToLong(Slice::bytes).sum();
    }
  }

  /** Groups the slices whose key ranges overlap, under each group's least key. */
  private static Map<Object, List<Slice>> overlapping(
      List<Slice> slices, @Nullable Map<Slice, Bounds> bounds, Comparator<Object> order) {
    Map<Object, List<Slice>> clusters = new LinkedHashMap<>();
    if (bounds == null) {
      clusters.put("", slices);
      return clusters;
    }
    Function<Slice, Bounds> boundsOf = slice -> Objects.requireNonNull(bounds.get(slice));
    slices.sort(Comparator.comparing(slice -> boundsOf.apply(slice).min(), order));
    List<Slice> cluster = new ArrayList<>();
    Object reach = null;
    for (Slice slice : slices) {
      Bounds range = boundsOf.apply(slice);
      if (reach == null || order.compare(range.min(), reach) > 0) {
        cluster = new ArrayList<>();
        clusters.put(range.min(), cluster);
      }
      cluster.add(slice);
      reach = reach == null || order.compare(range.max(), reach) > 0 ? range.max() : reach;
    }
    return clusters;
  }

  List<List<Slice>> tasks() {
    return tasks;
  }

  @Override
  public int taskOf(IntFunction<@Nullable Object> joinKeys) {
    List<@Nullable Object> values = new ArrayList<>(partitionKeys.length);
    for (int key : partitionKeys) {
      values.add(joinKeys.apply(key));
    }
    NavigableMap<Object, Integer> route = routes.get(values);
    Object key = rangeKey < 0 ? "" : joinKeys.apply(rangeKey);
    Map.Entry<Object, Integer> cluster =
        route == null || key == null ? null : route.floorEntry(key);
    return cluster == null ? ANY_TASK : cluster.getValue();
  }

  private static final class AllEqual implements Comparator<Object>, Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public int compare(Object unusedLeft, Object unusedRight) {
      return 0;
    }
  }
}
