package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.spark.write.ClusterJob;
import io.hudisql.spark.write.Curve;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.keys.UndeclaredIndexes;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Replaces file groups by others with the same rows, in one commit. */
final class Clustering {
  private final SparkSession session;
  private final Transaction transaction;
  private final Snapshot snapshot;
  private final TableSchema schema;
  private @Nullable HoodieInstant plan;
  private List<Slice> removed = Collections.emptyList();
  private List<WrittenFile> added = Collections.emptyList();

  Clustering(SparkSession session, Transaction transaction) {
    this.session = session;
    this.transaction = transaction;
    this.snapshot = transaction.snapshot();
    this.schema = new TableSchema(snapshot.definition(), Collections.emptyList());
  }

  /** The slices of these partitions that no pending service is going to rewrite. */
  List<Slice> available(Predicate<String> partitions) {
    Set<HoodieFileGroupId> planned = new PendingServices(snapshot.metaClient()).groups();

    return snapshot.slices(partitions).stream()
        .filter(slice -> !planned.contains(slice.group()))
        .collect(Collectors.toList());
  }

  /** Makes the commit complete this pending plan. The caller holds the table. */
  Clustering following(HoodieInstant pending) {
    plan = pending;
    return this;
  }

  /** Makes one file of each list of slices. */
  Clustering concatenate(List<List<Slice>> bins) throws IOException {
    return commit(
        bins.stream().flatMap(List::stream).collect(Collectors.toList()),
        job -> job.concatenate(Sessions.context(session), bins));
  }

  /** Spreads the slices' rows over files in the Z-order of the target's columns. */
  Clustering sort(Target target, List<Slice> slices, List<Expression> columns) throws IOException {
    return regroup(
        target, Collections.singletonMap(slices, filesFor(slices)), columns, Curve.Kind.ZORDER);
  }

  private int filesFor(List<Slice> slices) {
    return (int) (bytes(slices) / snapshot.definition().settings().maxFileBytes() + 1);
  }

  /** Sorts each list of slices by itself, in the order of the table's CLUSTER BY. */
  Clustering putInOrder(Target target, List<List<Slice>> bins, List<Expression> columns)
      throws IOException {
    List<Slice> all = bins.stream().flatMap(List::stream).collect(Collectors.toList());
    // A bin that fits into one file must not be cut, so those are a query of their own.
    Collection<List<List<Slice>>> queries =
        bins.stream().collect(Collectors.groupingBy(bin -> filesFor(bin) == 1)).values();
    return commit(
        all,
        job ->
            job.write(
                union(
                    queries.stream()
                        .map(
                            some ->
                                sorted(
                                    target,
                                    some,
                                    some.stream().mapToInt(this::filesFor).sum(),
                                    columns,
                                    Curve.OF_CLUSTER_BY))
                        .collect(Collectors.toList())),
                bytes(all) / bins.stream().mapToInt(this::filesFor).sum(),
                true));
  }

  void checkColumnsOf(Target target) {
    if (!snapshot.definition().hasColumnsOf(target.schema().definition())) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          target.table().name(), "its columns changed after the statement was analysed");
    }
  }

  /** Makes so many files of each list of slices, in the order of the columns if there are any. */
  Clustering regroup(
      Target target, Map<List<Slice>, Integer> files, List<Expression> columns, Curve.Kind curve)
      throws IOException {
    checkColumnsOf(target);
    if (columns.isEmpty()
        && files.entrySet().stream().allMatch(group -> group.getKey().size() >= group.getValue())) {
      List<List<Slice>> bins = new ArrayList<>();
      files.forEach((slices, count) -> bins.addAll(deal(slices, count)));
      return concatenate(bins);
    }
    List<Slice> all = files.keySet().stream().flatMap(List::stream).collect(Collectors.toList());
    return commit(
        all,
        job ->
            job.write(
                union(
                    files.entrySet().stream()
                        .map(
                            group ->
                                sorted(
                                    target,
                                    Collections.singletonList(group.getKey()),
                                    group.getValue(),
                                    columns,
                                    curve))
                        .collect(Collectors.toList())),
                bytes(all) / files.values().stream().mapToInt(Integer::intValue).sum(),
                false));
  }

  /** Deals them out in turn by size, so that the bins come out about equal. */
  private static Collection<List<Slice>> deal(List<Slice> slices, int bins) {
    List<Slice> bySize = new ArrayList<>(slices);
    bySize.sort(Comparator.comparingLong(Slice::bytes));
    Map<Integer, List<Slice>> dealt = new TreeMap<>();
    for (int i = 0; i < bySize.size(); i++) {
      dealt.computeIfAbsent(i % bins, bin -> new ArrayList<>()).add(bySize.get(i));
    }
    return dealt.values();
  }

  private JavaRDD<InternalRow> sorted(
      Target target,
      List<List<Slice>> bins,
      int files,
      List<Expression> columns,
      Curve.Kind curve) {
    Map<Slice, Integer> numbers = new LinkedHashMap<>();
    IntStream.range(0, bins.size())
        .forEach(bin -> bins.get(bin).forEach(slice -> numbers.put(slice, bin)));
    LogicalPlan rows =
        target.scan(snapshot, ScanScope.of(new ArrayList<>(numbers.keySet()), numbers::get));
    List<Attribute> stored =
        Arrays.stream(ClusterJob.columns(schema).fieldNames())
            .map(target::named)
            .collect(Collectors.toList());
    stored.add(target.slice());
    LogicalPlan sorted =
        Curve.sorted(
            session,
            rows,
            Arrays.asList(target.slice(), target.partitionPath()),
            columns.isEmpty() ? Collections.singletonList(target.position()) : columns,
            curve,
            files,
            files > bins.size());
    return Execution.LINE.rows(session, Plans.project(stored, sorted));
  }

  /** By halves, since a chain of a thousand unions would overflow the stack. */
  private static JavaRDD<InternalRow> union(List<JavaRDD<InternalRow>> parts) {
    int half = parts.size() / 2;
    return half == 0
        ? parts.get(0)
        : union(parts.subList(0, half)).union(union(parts.subList(half, parts.size())));
  }

  static long bytes(List<Slice> slices) {
    return slices.stream().mapToLong(Slice::bytes).sum();
  }

  private Clustering commit(List<Slice> slices, Function<ClusterJob, List<WrittenFile>> write)
      throws IOException {
    if (plan != null || !slices.isEmpty()) {
      UndeclaredIndexes.check(snapshot);
      WriteContext context =
          plan != null
              ? transaction.beginClustering(plan, slices)
              : transaction.begin(WriteOperationType.CLUSTER, Collections.emptyList(), slices);
      JobPhases.enter(session.sparkContext(), "rewriting files");
      if (!slices.isEmpty()) {
        added = write.apply(new ClusterJob(session, snapshot, schema, context));
      }
      removed = slices;
      transaction.note(StatementRun.APPLICATION, session.sparkContext().applicationId());
      transaction.commit(added);
    }
    return this;
  }

  List<Slice> removed() {
    return removed;
  }

  List<WrittenFile> added() {
    return added;
  }
}
