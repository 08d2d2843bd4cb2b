package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.keys.UndeclaredIndexes;
import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.timeline.PendingServices;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.PhysicalPlans;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.scan.ScanScope;
import io.hudisql.spark.schema.TableSchema;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.statement.Target;
import io.hudisql.spark.write.ClusterJob;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Replaces file groups by others with the same rows, in one commit. */
final class Clustering {
  private final SparkSession session;
  private final Transaction transaction;
  private final Snapshot snapshot;
  private final TableSchema schema;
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

  /** Makes one file of each list of slices. */
  Clustering concatenate(List<List<Slice>> bins) throws IOException {
    return commit(
        bins.stream().flatMap(List::stream).collect(Collectors.toList()),
        job -> job.concatenate(Sessions.context(session), bins));
  }

  /** Spreads the slices' rows over files in the Z-order of the target's columns. */
  Clustering sort(Target target, List<Slice> slices, List<Expression> columns) throws IOException {
    if (!snapshot.definition().hasColumnsOf(target.schema().definition())) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          target.table().name(), "its columns changed after the statement was analysed");
    }
    long bytes = slices.stream().mapToLong(Slice::bytes).sum();
    int files = (int) (bytes / snapshot.definition().settings().maxFileBytes() + 1);
    List<Attribute> stored =
        Arrays.stream(ClusterJob.columns(schema).fieldNames())
            .map(target::named)
            .collect(Collectors.toList());
    return commit(
        slices,
        job -> {
          LogicalPlan rows = target.scan(snapshot, ScanScope.of(slices, slice -> 0));
          Alias place = Exprs.alias(ZOrder.of(session, rows, columns), "_z_order");
          LogicalPlan sorted =
              Plans.sortedInRanges(
                  Plans.append(rows, Collections.singletonList(place)),
                  Arrays.asList(target.partitionPath(), place.toAttribute()),
                  files);
          return job.write(
              PhysicalPlans.rows(session, Plans.project(stored, sorted)), bytes / files);
        });
  }

  private Clustering commit(List<Slice> slices, Function<ClusterJob, List<WrittenFile>> write)
      throws IOException {
    if (!slices.isEmpty()) {
      UndeclaredIndexes.check(snapshot);
      WriteContext context =
          transaction.begin(WriteOperationType.CLUSTER, Collections.emptyList(), slices);
      JobPhases.enter(session.sparkContext(), "rewriting files");
      added = write.apply(new ClusterJob(session, snapshot, schema, context));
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
