package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.scan.PartitionFilter;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.read.RowFilter;
import io.hudisql.spark.read.RowFilters;
import io.hudisql.spark.read.Sieve;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeFiltering;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One scan of a snapshot: the slices that are left after pruning, packed into tasks. */
final class HudiScan implements Batch, SupportsReportStatistics, SupportsRuntimeFiltering {
  private final ScanRequest request;
  private final int slicesInPartitions;
  private final Shortlist planned;
  private final boolean readsViews;

  /** The slices that each task must read; none leaves that to the scope. */
  private final List<List<Slice>> fixedTasks;

  /** What the other sides of joins allow. */
  private final List<RowFilter> joinTests;

  private List<Slice> slices;
  private @Nullable Statistics estimate;

  HudiScan(ScanRequest request) {
    this.request = request;
    List<Slice> candidates = request.candidates();
    slicesInPartitions = candidates.size();
    planned =
        Shortlist.of(
            request,
            request.scope.isPruned()
                ? RangeFilter.prune(request.snapshot, candidates, request.conditions)
                : KeyFilter.prune(
                    request.snapshot, request.schema, candidates, request.conditions));
    slices = planned.slices;
    readsViews = gainsByViews();
    fixedTasks = Collections.emptyList();
    joinTests = Collections.emptyList();
  }

  private HudiScan(
      HudiScan scan, List<Slice> slices, List<List<Slice>> fixedTasks, List<RowFilter> joinTests) {
    this.request = scan.request;
    this.slicesInPartitions = scan.slicesInPartitions;
    this.planned = scan.planned;
    this.readsViews = scan.readsViews;
    this.slices = slices;
    this.fixedTasks = fixedTasks;
    this.joinTests = joinTests;
  }

  ScanRequest request() {
    return request;
  }

  List<Slice> slices() {
    return slices;
  }

  /** This scan in exactly these tasks, however few slices are left for them when it runs. */
  HudiScan inTasks(List<List<Slice>> tasks) {
    return new HudiScan(this, slices, tasks, joinTests);
  }

  /** This scan, free to leave out the rows that fail these tests. */
  HudiScan narrowed(List<RowFilter> tests) {
    RowFilter all = RowFilter.allOf(tests);
    SliceFacts facts =
        request.facts(
            slices,
            all.leaves().map(leaf -> leaf.column().storedName()).collect(Collectors.toSet()));
    List<Slice> left =
        slices.stream()
            .filter(slice -> all.mayPass(leaf -> facts.range(slice, leaf.column())))
            .collect(Collectors.toList());
    return new HudiScan(this, left, fixedTasks, tests);
  }

  /** Whether it is worth telling Spark that one task reads all the rows. */
  boolean isGathered() {
    return fixedTasks.isEmpty()
        && request.scope.demand().gathers()
        && request.scope.fitsOneTask(request.session, slices);
  }

  @Override
  public StructType readSchema() {
    return request.columns;
  }

  @Override
  public String description() {
    return String.format(
        Locale.ROOT,
        "HudiScan files: %d, skipped by statistics: %d, %spushed filters: %s",
        planned.slices.size(),
        slicesInPartitions - planned.slices.size(),
        joinTests.isEmpty()
            ? ""
            : "skipped by joins: " + (planned.slices.size() - slices.size()) + ", ",
        request.filters);
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public Statistics estimateStatistics() {
    if (estimate == null) {
      estimate = new ScanEstimate(request, planned.slices);
    }
    return estimate;
  }

  /** {@link NarrowByJoins} serves the other columns, and leaves Spark its bloom filters on them. */
  @Override
  public NamedReference[] filterAttributes() {
    return new Partitioning(request.schema)
        .columnsInPath().stream()
            .filter(field -> FieldPath.indexOf(request.columns, field.name()) >= 0)
            .map(field -> Expressions.column(field.sql()))
            .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Filter[] runtimeFilters) {
    List<Expression> conditions = new ArrayList<>();
    for (Filter filter : runtimeFilters) {
      if (filter instanceof In) {
        FieldPath.find(request.columns, ((In) filter).attribute())
            .ifPresent(
                column ->
                    conditions.add(
                        Exprs.in(
                            Exprs.attribute(column.name(), column.type(), true),
                            Arrays.stream(((In) filter).values())
                                .map(CatalystTypeConverters::convertToCatalyst)
                                .collect(Collectors.toList()))));
      }
    }
    PartitionFilter partitions = request.partitions(conditions);
    slices =
        (joinTests.isEmpty() ? planned.slices : slices)
            .stream()
                .filter(slice -> partitions.test(slice.partition()))
                .collect(Collectors.toList());
  }

  @Override
  public InputPartition[] planInputPartitions() {
    ScanScope scope = fixedTasks.isEmpty() ? request.scope : request.scope.inTasks(fixedTasks);
    return scope.tasks(request.session, slices).stream()
        .map(planned::task)
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    List<RowFilter> tests = new ArrayList<>();
    // A limit on each file is set only where all rows pass.
    if (Sessions.conf(request.session).parquetFilterPushDown() && planned.limit == Long.MAX_VALUE) {
      tests.addAll(RowFilters.of(request.conditions));
      tests.addAll(joinTests);
    }
    return new ScanReaders(
        new SliceReader(request.snapshot, request.schema, request.columns, request.filters),
        new Sieve(tests, planned.limit),
        planned.leaders,
        SharedConf.broadcast(request.session, request.snapshot.handle().conf()),
        readsViews);
  }

  /** Spares Spark the planning of tasks just to ask. */
  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return readsViews ? ColumnarSupportMode.UNSUPPORTED : ColumnarSupportMode.SUPPORTED;
  }

  /**
   * Spark copies every row of a batch that is too wide for whole-stage code before it filters; a
   * view is filtered first. Interpreted functions would misread the NULLs in a view of an array.
   */
  private boolean gainsByViews() {
    return WholeStageCodegenExec.isTooManyFields(Sessions.conf(request.session), request.columns)
        && Arrays.stream(request.columns.fields())
            .allMatch(field -> field.dataType() instanceof AtomicType);
  }

  /**
   * Lets Spark reuse an exchange, which also compares the filter and the joins above the scan. A
   * plan keeps a node that equals its replacement. Slices are the same objects only within one
   * listing.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof HudiScan)) {
      return false;
    }
    HudiScan scan = (HudiScan) other;
    boolean partial = request.scope.demand().isPartial() || scan.request.scope.demand().isPartial();
    boolean sameRows =
        request == scan.request
            || (!partial
                && request.snapshot == scan.request.snapshot
                && request.columns.equals(scan.request.columns)
                && request.filters.equals(scan.request.filters)
                && planned.slices.equals(scan.planned.slices));
    return sameRows
        && fixedTasks.equals(scan.fixedTasks)
        && joinTests.size() == scan.joinTests.size();
  }

  @Override
  public int hashCode() {
    return request.columns.hashCode();
  }
}
