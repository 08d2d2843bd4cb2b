package io.hudisql.spark.difference;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * The rows of file groups at many versions, each under a number. They share one scan, since Spark
 * plans a union of many in more than linear time.
 */
final class VersionedRows {
  static final String NUMBER = "number";
  static final String KEY = "key";
  static final String SCOPE = "scope";
  static final String ADDRESS = "address";
  static final String VALUES = "values";

  private final Target target;
  private final List<Slice> shared = new ArrayList<>();
  private final IdentityHashMap<Slice, Integer> numbers = new IdentityHashMap<>();
  private final List<LogicalPlan> apart = new ArrayList<>();

  VersionedRows(Target target) {
    this.target = target;
  }

  void add(int number, Snapshot version, Set<HoodieFileGroupId> groups) {
    List<Slice> slices = version.slicesOf(groups);
    // Before table version 8 a log grows, and only a snapshot knows which of its blocks count.
    if (version.definition().version() < 8
        && slices.stream().anyMatch(slice -> !slice.logs().isEmpty())) {
      apart.add(scan(version, ScanScope.of(slices, slice -> number)));
      return;
    }
    for (Slice slice : slices) {
      Slice own = slice.withLogs(slice.logs());
      shared.add(own);
      numbers.put(own, number);
    }
  }

  LogicalPlan plan() {
    List<LogicalPlan> parts = new ArrayList<>(apart);
    parts.add(
        scan(
            HudiTable.from(target.table()).snapshot(),
            ScanScope.of(shared, slice -> numbers.getOrDefault(slice, -1))));
    return parts.size() == 1 ? parts.get(0) : QueryPlans.union(parts);
  }

  private LogicalPlan scan(Snapshot version, ScanScope scope) {
    Target own = target.newInstance();
    return Plans.project(
        Arrays.asList(
            Exprs.alias(own.slice(), NUMBER),
            Exprs.alias(RowDifference.addressIn(own), ADDRESS),
            Exprs.alias(own.recordKey(), KEY),
            Exprs.alias(own.keyScope(), SCOPE),
            Exprs.alias(Exprs.struct(own.columns()), VALUES)),
        own.scan(version.redefined(TableDefinition.from(own.schema().definition())), scope));
  }
}
