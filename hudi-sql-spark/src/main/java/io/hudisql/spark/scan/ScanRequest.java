package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.scan.PartitionFilter;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.Slice;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;

/** What a query asks of one snapshot. Spark still applies every condition to the rows. */
final class ScanRequest {
  final SparkSession session;
  final Snapshot snapshot;
  final TableSchema schema;
  final ScanScope scope;

  /** Those of the filter that stands on the table, as it was written. */
  final List<Expression> conditions;

  /** The same in the words of the data source API, as far as they go. */
  final List<Filter> filters;

  final StructType columns;

  ScanRequest(
      SparkSession session,
      Snapshot snapshot,
      TableSchema schema,
      ScanScope scope,
      List<Expression> conditions,
      List<Filter> filters,
      StructType columns) {
    this.session = session;
    this.snapshot = snapshot;
    this.schema = schema;
    this.scope = scope;
    this.conditions = conditions;
    this.filters = filters;
    this.columns = columns;
  }

  PartitionFilter partitions(List<Expression> passing) {
    // Such slices may be of other versions, with misfiled rows that the snapshot no longer has.
    return scope.hasOwnSlices()
        ? PartitionFilter.byVisibleColumns(schema, passing)
        : new PartitionFilter(snapshot, schema, passing);
  }

  /** The slices of the partitions that the conditions leave. */
  List<Slice> candidates() {
    return scope.candidates(snapshot, partitions(conditions));
  }

  /** Whether every row of these candidates passes the conditions. */
  boolean passesWhole(List<Slice> slices) {
    return conditions.isEmpty()
        || partitions(conditions)
            .decides(slices.stream().map(Slice::partition).collect(Collectors.toSet()));
  }

  boolean maySkip() {
    return snapshot.definition().settings().flag(Setting.DATA_SKIPPING);
  }

  /** The facts that can be had for less than they may spare. */
  SliceFacts facts(List<Slice> slices, Collection<String> ofColumns) {
    return new SliceFacts(
        snapshot, schema, slices, ofColumns, SliceFacts.areWorthLoading(snapshot, slices));
  }
}
