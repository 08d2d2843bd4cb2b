package io.hudisql.planner.plan;

import io.hudisql.planner.scan.PartitionFilter;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.commit.Footprint;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The target's slices as one attempt sees them: which it drops whole, and which it reads. */
public final class TargetSlices {
  private final TableSnapshot snapshot;
  private final TableSchema schema;
  private final Footprint footprint;
  private final Predicate<Slice> scope;
  private final SliceNumbers numbers = new SliceNumbers();
  private final Set<HoodieFileGroupId> considered = new HashSet<>();
  private final Set<HoodieFileGroupId> read = new HashSet<>();
  private final Map<HoodieFileGroupId, Slice> dropped = new LinkedHashMap<>();

  public TargetSlices(
      TableSnapshot snapshot, TableSchema schema, Footprint footprint, Predicate<Slice> scope) {
    this.scope = scope;
    this.snapshot = snapshot;
    this.schema = schema;
    this.footprint = footprint;
  }

  public TableSnapshot snapshot() {
    return snapshot;
  }

  public SliceNumbers numbers() {
    return numbers;
  }

  void drop(Predicate<String> partitions) {
    footprint.read(partitions);
    snapshot.slices(partitions).stream()
        .filter(scope)
        .forEach(slice -> dropped.put(slice.group(), slice));
  }

  public Map<HoodieFileGroupId, Slice> dropped() {
    return dropped;
  }

  /** The slices, not dropped, that may hold a row which passes all the conditions. */
  List<Slice> matching(List<Expression> conditions) {
    return matching(partition -> true, conditions);
  }

  /** The same among some partitions. */
  List<Slice> matching(Predicate<String> among, List<Expression> conditions) {
    Predicate<String> partitions = among.and(new PartitionFilter(snapshot, schema, conditions));
    footprint.read(partitions);
    List<Slice> slices =
        snapshot.slices(partitions).stream()
            .filter(slice -> scope.test(slice) && !dropped.containsKey(slice.group()))
            .collect(Collectors.toList());
    slices.forEach(slice -> considered.add(slice.group()));
    return TableReader.LINE.prune(snapshot, schema, slices, conditions);
  }

  LogicalPlan scan(Target target, List<Slice> slices) {
    return scanInTasks(target, slices, Collections.emptyList());
  }

  /** A scan that reads the slices in these tasks; with none, in tasks of its own choosing. */
  LogicalPlan scanInTasks(Target target, List<Slice> slices, List<List<Slice>> tasks) {
    slices.forEach(slice -> read.add(slice.group()));
    return target.scan(snapshot, ScanScope.of(slices, numbers::number).inTasks(tasks));
  }

  /** How many slices of the partitions in question their statistics ruled out. */
  public int prunedCount() {
    return considered.size() - read.size();
  }

  public int readCount() {
    return read.size();
  }
}
