package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.Compaction;
import io.hudisql.core.commit.Transaction;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.scan.PartitionFilter;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableCaches;
import io.hudisql.spark.read.FileAudit;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.spark.write.SliceRewriter;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.StructType;

/**
 * OPTIMIZE: joins small files, sorts those that are out of order or sorts them all, and folds the
 * remaining logs into base files.
 */
public final class Optimize {
  public static final StructType RESULT =
      StructType.fromDDL(
          "files_removed BIGINT, files_added BIGINT, bytes_removed BIGINT, bytes_added BIGINT");

  private static final String NAME = "OPTIMIZE";

  private final Target target;
  private final PartitionFilter partitions;
  private final List<Expression> order;

  public Optimize(Target target, Expression condition, List<Expression> columns) {
    this.target = target;
    this.order =
        columns.stream()
            .map(column -> column instanceof Alias ? ((Alias) column).child() : column)
            .collect(Collectors.toList());
    partitions = PartitionFilter.byPath(target.schema(), Exprs.conjuncts(condition));
    if (!(condition.dataType() instanceof BooleanType)
        || !partitions.decides(Collections.emptyList())) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          NAME,
          "WHERE must be a condition on partition columns alone, and "
              + condition.sql()
              + " is not");
    }
    order.forEach(this::checkSortable);
  }

  private void checkSortable(Expression column) {
    if (target.schema().definition().settings().bucketIndex()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "use ZORDER BY",
          target.table().name(),
          "its bucket index decides which file holds a row");
    }
    if (!ClusterColumns.of(target.schema()).isEmpty()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "use ZORDER BY",
          target.table().name(),
          "its CLUSTER BY says the order. Change that with ALTER TABLE, and run OPTIMIZE");
    }
    if (!RowOrdering.isOrderable(column.dataType())) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "ZORDER BY", column.sql() + " has a type without an order");
    }
    if (new Partitioning(target.schema())
        .columnsInPath().stream()
            .anyMatch(field -> field.of(target.columns()).semanticEquals(column))) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "ZORDER BY", column.sql() + " is a partition column, and so the same throughout a file");
    }
  }

  public List<Row> run(SparkSession session) throws IOException {
    Transactions transactions =
        StatementRun.transactions(session, HudiTable.from(target.table()).handle(session));
    Compaction compactions = SliceRewriter.compaction(session, transactions);
    if (target.schema().definition().mergeOnRead()) {
      // One that failed, as on a damaged file, still claims its file groups.
      compactions.resume(transactions.handle().latest());
    }
    if (!target.schema().hiddenPartitions().isEmpty()) {
      StrayRows.move(
          session, NAME, target, StrayRows.suspects(transactions.handle().latest(), partitions));
      transactions.refreshed();
    }
    Clustering done = transactions.run(NAME, transaction -> rewrite(session, transaction));
    List<Slice> removed = new ArrayList<>(done.removed());
    List<HoodieWriteStat> added =
        done.added().stream().map(WrittenFile::stat).collect(Collectors.toList());
    if (target.schema().definition().mergeOnRead()) {
      // The test is put only to the slices that will be compacted.
      Optional<String> compaction = compactions.compact(partitions, removed::add);
      Snapshot latest = transactions.handle().latest();
      compaction
          .flatMap(new Versions(latest)::find)
          .ifPresent(
              commit -> added.addAll(Commits.read(latest.metaClient(), commit).getWriteStats()));
    }
    TableCaches.refresh(session, target.relation());
    CatalogSync.afterCommit(session, HudiTable.from(target.table()));
    return Results.row(
        removed.stream().mapToLong(slice -> slice.files().size()).sum(),
        (long) added.size(),
        removed.stream().mapToLong(Slice::bytes).sum(),
        added.stream().mapToLong(HoodieWriteStat::getFileSizeInBytes).sum());
  }

  private Clustering rewrite(SparkSession session, Transaction transaction) throws IOException {
    Snapshot snapshot = transaction.snapshot();
    Clustering clustering = new Clustering(session, transaction);
    List<Slice> slices = clustering.available(partitions);
    if (!order.isEmpty()) {
      return clustering.sort(target, slices, order);
    }
    List<Expression> columns =
        ClusterColumns.of(target.schema()).stream()
            .map(field -> field.of(target.columns()))
            .collect(Collectors.toList());
    if (columns.isEmpty()) {
      return clustering.concatenate(
          worthRewriting(
              session, snapshot, bins(slices, snapshot.definition().settings()), slice -> false));
    }
    clustering.checkColumnsOf(target);
    Disorder disorder = new Disorder(session, snapshot, target, slices, columns);
    return clustering.putInOrder(
        target, worthRewriting(session, snapshot, disorder.bins(), disorder::affects), columns);
  }

  /**
   * A slice that is alone stays, unless it is wanted, or its base file trips readers and no
   * compaction ends it.
   */
  private List<List<Slice>> worthRewriting(
      SparkSession session, Snapshot snapshot, List<List<Slice>> bins, Predicate<Slice> wanted) {
    List<List<Slice>> chosen = new ArrayList<>();
    List<Slice> alone = new ArrayList<>();
    for (List<Slice> bin : bins) {
      if (bin.size() > 1
          || wanted.test(bin.get(0))
          || (bin.get(0).logs().isEmpty() && ReshapedColumns.areIn(snapshot, bin.get(0)))) {
        chosen.add(bin);
      } else if (bin.get(0).logs().isEmpty()) {
        alone.add(bin.get(0));
      }
    }
    JobPhases.enter(session.sparkContext(), "checking files");
    FileAudit.misleading(session, snapshot, target.schema(), alone)
        .forEach(slice -> chosen.add(Collections.singletonList(slice)));
    return chosen;
  }

  /** Lists of slices of a partition that together fit into one file. Buckets stay apart. */
  private static List<List<Slice>> bins(List<Slice> slices, Settings settings) {
    List<List<Slice>> bins = new ArrayList<>();
    List<Slice> sorted = new ArrayList<>(slices);
    sorted.sort(Comparator.comparing(Slice::partition).thenComparingLong(Slice::bytes));
    long bytes = 0;
    String partition = null;
    for (Slice slice : sorted) {
      if (settings.bucketIndex()
          || !slice.partition().equals(partition)
          || bytes + slice.bytes() > settings.maxFileBytes()) {
        bins.add(new ArrayList<>());
        bytes = 0;
        partition = slice.partition();
      }
      bins.get(bins.size() - 1).add(slice);
      bytes += slice.bytes();
    }
    return bins;
  }
}
