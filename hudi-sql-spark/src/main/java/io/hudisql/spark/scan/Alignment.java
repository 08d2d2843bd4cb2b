package io.hudisql.spark.scan;

import io.hudisql.planner.scan.ScanTasks;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.spark.read.RowFilters;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.table.keys.Buckets;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;

/**
 * The slices of a join's two sides, in tasks such that rows with equal keys meet. It goes by the
 * partition columns and the buckets' columns that the join equates.
 */
final class Alignment {
  private static final long MOST_BYTES_PER_TASK = 2L << 30;

  final List<List<Slice>> left = new ArrayList<>();
  final List<List<Slice>> right = new ArrayList<>();

  private Alignment() {}

  /** Nothing if the tables have no layout in common, or if it leaves some task far too much. */
  static Optional<Alignment> of(SparkSession session, Side left, Side right) {
    List<Integer> inPaths =
        left.keysInPath().stream()
            .filter(right.keysInPath()::contains)
            .collect(Collectors.toList());
    int buckets = left.hashesLike(right) ? gcd(left.bucketCount(), right.bucketCount()) : 1;
    if (inPaths.isEmpty() && buckets < 2) {
      return Optional.empty();
    }
    Map<List<@Nullable Object>, Group> groups = new LinkedHashMap<>();
    if (!left.addTo(groups, group -> group.left, inPaths, buckets)
        || !right.addTo(groups, group -> group.right, inPaths, buckets)) {
      return Optional.empty();
    }
    long bytes = groups.values().stream().mapToLong(group -> group.bytes).sum();
    long taskBytes = ScanTasks.taskBytes(session, bytes);
    long fairShare = Math.max(taskBytes, bytes / session.sparkContext().defaultParallelism());
    if (groups.values().stream()
        .anyMatch(group -> group.bytes > Math.min(MOST_BYTES_PER_TASK, 2 * fairShare))) {
      return Optional.empty();
    }
    Alignment tasks = new Alignment();
    for (List<Group> task : ScanTasks.pack(groups.values(), group -> group.bytes, taskBytes)) {
      tasks.left.add(
          task.stream().flatMap(group -> group.left.stream()).collect(Collectors.toList()));
      tasks.right.add(
          task.stream().flatMap(group -> group.right.stream()).collect(Collectors.toList()));
    }
    return groups.isEmpty() ? Optional.empty() : Optional.of(tasks);
  }

  private static int gcd(int left, int right) {
    return right == 0 ? left : gcd(right, left % right);
  }

  /** The slices that must meet. */
  private static final class Group {
    final List<Slice> left = new ArrayList<>();
    final List<Slice> right = new ArrayList<>();
    long bytes;
  }

  /** One table of the join. */
  static final class Side {
    private final ScanRequest request;
    private final List<Slice> slices;
    private final Partitioning partitioning;

    /** The column that each key of the join is; empty for any other expression. */
    private final List<String> keys = new ArrayList<>();

    Side(PlanSteps steps, List<Expression> joinKeys) {
      HudiScan scan = steps.scan().get();
      request = scan.request();
      slices = scan.slices();
      partitioning = new Partitioning(request.schema);
      for (Expression key : joinKeys) {
        Expression column = steps.atLeaf(key);
        keys.add(
            column instanceof Attribute && RowFilters.ordered(column).isPresent()
                ? ((Attribute) column).name()
                : "");
      }
    }

    List<Integer> keysInPath() {
      Set<String> inPath =
          partitioning.columnsInPath().stream().map(FieldPath::name).collect(Collectors.toSet());
      return IntStream.range(0, keys.size())
          .filter(key -> inPath.contains(keys.get(key)))
          .boxed()
          .collect(Collectors.toList());
    }

    /** Whether rows that the join matches have the same hash in both tables' bucket indexes. */
    boolean hashesLike(Side other) {
      List<FieldPath> mine = hashed();
      List<FieldPath> theirs = other.hashed();
      return !mine.isEmpty()
          && mine.size() == theirs.size()
          && IntStream.range(0, mine.size())
              .allMatch(i -> equates(mine.get(i), other, theirs.get(i)));
    }

    /** Hudi looks for the columns' names within a key that is text. */
    private boolean equates(FieldPath mine, Side other, FieldPath theirs) {
      return (mine.type() instanceof IntegralType || mine.name().equals(theirs.name()))
          && IntStream.range(0, keys.size())
              .anyMatch(
                  i -> keys.get(i).equals(mine.name()) && other.keys.get(i).equals(theirs.name()));
    }

    /** The columns whose text a bucket index hashes, in order; none unless that is certain. */
    private List<FieldPath> hashed() {
      List<FieldPath> key = request.schema.keys();
      Optional<KeyEncoder> encoder = KeyFilter.certainEncoder(request.schema);
      if (!encoder.isPresent() || !KeyFilter.areInBuckets(request.snapshot, slices)) {
        return Collections.emptyList();
      }
      if (key.size() == 1) {
        DataType type = key.get(0).type();
        return encoder.get().isItsValue()
                && (type instanceof IntegralType || type.equals(DataTypes.StringType))
            ? key
            : Collections.emptyList();
      }
      List<String> fields = buckets().hashFields();
      return key.stream().allMatch(field -> field.type() instanceof IntegralType)
          ? key.stream()
              .filter(field -> fields.contains(field.storedName()))
              .collect(Collectors.toList())
          : Collections.emptyList();
    }

    private Buckets buckets() {
      return Buckets.of(request.snapshot.metaClient(), request.snapshot.definition()).get();
    }

    /** The greatest number that divides each partition's number of buckets. */
    int bucketCount() {
      Buckets buckets = buckets();
      return slices.stream()
          .map(Slice::partition)
          .distinct()
          .mapToInt(buckets::count)
          .reduce(0, Alignment::gcd);
    }

    /** False if some slice's path does not give its values. */
    boolean addTo(
        Map<List<@Nullable Object>, Group> groups,
        Function<Group, List<Slice>> sideOf,
        List<Integer> inPaths,
        int buckets) {
      SliceFacts facts =
          new SliceFacts(request.snapshot, request.schema, slices, Collections.emptyList(), false);
      for (Slice slice : slices) {
        List<@Nullable Object> place = new ArrayList<>();
        for (int key : inPaths) {
          if (!facts.pathValues(slice).isPresent()) {
            return false;
          }
          place.add(facts.pathValues(slice).get().get(keys.get(key)));
        }
        place.add(buckets < 2 ? 0 : BucketIdentifier.bucketIdFromFileId(slice.fileId()) % buckets);
        Group group = groups.computeIfAbsent(place, unused -> new Group());
        sideOf.apply(group).add(slice);
        group.bytes += slice.bytes();
      }
      return true;
    }
  }
}
