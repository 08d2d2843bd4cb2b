package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.scan.PartitionFilter;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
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
  private final SparkSession session;
  private final Snapshot snapshot;
  private final TableSchema schema;
  private final ScanScope scope;
  private final StructType columns;
  private final List<Filter> filters;
  private final List<Slice> pruned;
  private final int slicesInPartitions;
  private final boolean readsViews;
  private List<Slice> slices;

  HudiScan(
      SparkSession session,
      Snapshot snapshot,
      TableSchema schema,
      ScanScope scope,
      List<Expression> conditions,
      StructType columns,
      List<Filter> filters) {
    this.session = session;
    this.snapshot = snapshot;
    this.schema = schema;
    this.scope = scope;
    this.columns = columns;
    this.filters = filters;
    List<Slice> candidates = scope.candidates(snapshot, new PartitionFilter(schema, conditions));
    slicesInPartitions = candidates.size();
    pruned =
        scope.isPruned()
            ? RangeFilter.prune(snapshot, candidates, conditions)
            : KeyFilter.prune(snapshot, schema, candidates, conditions);
    slices = pruned;
    readsViews = gainsByViews();
  }

  @Override
  public StructType readSchema() {
    return columns;
  }

  @Override
  public String description() {
    return String.format(
        Locale.ROOT,
        "HudiScan files: %d, skipped by statistics: %d, pushed filters: %s",
        pruned.size(),
        slicesInPartitions - pruned.size(),
        filters);
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  /** As for Spark's own files: their size, times the share of the columns that are read. */
  @Override
  public Statistics estimateStatistics() {
    double share = Math.min(1, (columns.defaultSize() + 1.0) / schema.columns().defaultSize());
    long bytes =
        (long)
            (pruned.stream().mapToLong(Slice::bytes).sum()
                * share
                * Sessions.conf(session).fileCompressionFactor());
    return new Statistics() {
      @Override
      public OptionalLong sizeInBytes() {
        return OptionalLong.of(bytes);
      }

      @Override
      public OptionalLong numRows() {
        return OptionalLong.empty();
      }
    };
  }

  @Override
  public NamedReference[] filterAttributes() {
    return new Partitioning(schema)
        .columnsInPath().stream()
            .filter(field -> FieldPath.indexOf(columns, field.name()) >= 0)
            .map(field -> Expressions.column("`" + field.name() + "`"))
            .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Filter[] runtimeFilters) {
    List<Expression> conditions = new ArrayList<>();
    for (Filter filter : runtimeFilters) {
      if (filter instanceof In) {
        FieldPath.find(columns, ((In) filter).attribute())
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
    PartitionFilter partitions = new PartitionFilter(schema, conditions);
    slices =
        pruned.stream()
            .filter(slice -> partitions.test(slice.partition()))
            .collect(Collectors.toList());
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return scope.tasks(session, slices).stream().map(ScanTask::new).toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new ScanReaders(
        new SliceReader(snapshot, schema, columns, filters),
        SharedConf.broadcast(session, snapshot.handle().conf()),
        readsViews);
  }

  /**
   * Spark copies every row of a batch that is too wide for whole-stage code before it filters; a
   * view is filtered first. Interpreted functions would misread the NULLs in a view of an array.
   */
  private boolean gainsByViews() {
    return WholeStageCodegenExec.isTooManyFields(Sessions.conf(session), columns)
        && Arrays.stream(columns.fields())
            .allMatch(field -> field.dataType() instanceof AtomicType);
  }

  /** Lets Spark reuse an exchange. Slices are the same objects only within one listing. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HudiScan
        && snapshot == ((HudiScan) other).snapshot
        && pruned.equals(((HudiScan) other).pruned)
        && columns.equals(((HudiScan) other).columns)
        && filters.equals(((HudiScan) other).filters);
  }

  @Override
  public int hashCode() {
    return columns.hashCode();
  }
}
