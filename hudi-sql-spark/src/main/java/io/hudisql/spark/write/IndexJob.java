package io.hudisql.spark.write;

import io.hudisql.core.service.MetadataTable;
import io.hudisql.core.service.RecordIndexChanges;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.IndexGroups;
import io.hudisql.core.write.IndexLog;
import io.hudisql.core.write.TaskFiles;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.planner.stage.ChangeSummary.Tally;
import io.hudisql.planner.stage.StagedChanges;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.storage.MetaFiles;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;

/**
 * The Spark job that puts a commit's new keys into the record index. Hudi's writer would read every
 * key of each changed file twice, and send each new one through three shuffles as a Java object.
 */
final class IndexJob implements Serializable {
  private static final long serialVersionUID = 1L;

  /** These pass through the driver. For more, Hudi's writer keeps the index. */
  private static final long MOST_DELETED_KEYS = 200_000;

  private static final long FEWEST_KEYS_PER_TASK = 100_000;

  private final WriteContext context;
  private final IndexGroups groups;
  private final List<HoodieWriteStat> files;
  private final Broadcast<SharedConf> conf;

  private IndexJob(
      WriteContext context,
      IndexGroups groups,
      List<HoodieWriteStat> files,
      Broadcast<SharedConf> conf) {
    this.context = context;
    this.groups = groups;
    this.files = files;
    this.conf = conf;
  }

  /** A row in a log may turn out to be a delete, by its marker or by the table's merger. */
  static boolean suits(Snapshot snapshot, StagedChanges changes) {
    TableDefinition table = snapshot.definition();
    long moved =
        changes.byGroup().values().stream().mapToLong(Tally::rows).sum()
            - changes.counts().inserted();
    return table.indexes().contains(IndexNames.RECORD)
        && MetadataTable.isKeptByUs(snapshot)
        && changes.counts().deleted() + moved <= MOST_DELETED_KEYS
        && table.hasMetaFields()
        && !table.hasOwnMerger()
        && !table.isChangelog()
        && !changes.format().schema().deleteMarker().isPresent();
  }

  static boolean suits(List<WrittenFile> files) {
    return files.stream()
        .allMatch(
            file ->
                file.deletedKeys().isPresent()
                    && !(file.isLog() && file.stat().getNumInserts() > 0));
  }

  static RecordIndexChanges run(
      SparkSession session,
      Target target,
      Snapshot snapshot,
      WriteContext context,
      List<WrittenFile> written)
      throws IOException {
    List<HoodieWriteStat> all =
        written.stream().map(WrittenFile::stat).collect(Collectors.toList());
    if (all.stream().allMatch(file -> file.getNumInserts() + file.getNumDeletes() == 0)) {
      return RecordIndexChanges.NONE;
    }
    IndexGroups groups =
        new IndexGroups(
            snapshot,
            all.stream().map(HoodieWriteStat::getPartitionPath).collect(Collectors.toSet()));
    all.removeIf(file -> file.getNumInserts() == 0);
    List<HoodieWriteStat> logs = Collections.emptyList();
    if (!all.isEmpty()) {
      JobPhases.enter(session.sparkContext(), "keeping indexes");
      IndexJob job =
          new IndexJob(
              context, groups, all, SharedConf.broadcast(session, snapshot.handle().conf()));
      logs =
          Jobs.collect(
              Jobs.map(
                  job.newKeys(session, target.newInstance(), snapshot),
                  (task, keys) -> job.write(keys)));
      // What this process remembers of the index's folder would lack them.
      MetaFiles.distrust(new Path(snapshot.definition().location()));
    }
    return new RecordIndexChanges(groups, written, logs);
  }

  /** Each with the numbers of its group and its file, in order. A file's new rows are its last. */
  private JavaRDD<InternalRow> newKeys(SparkSession session, Target target, Snapshot snapshot) {
    Map<Slice, Integer> numbers = new LinkedHashMap<>();
    for (HoodieWriteStat file : files) {
      DataFile base = new DataFile(new Path(file.getPath()).getName(), file.getFileSizeInBytes());
      numbers.put(
          new Slice(
              file.getPartitionPath(),
              file.getFileId(),
              context.instant(),
              base,
              Collections.emptyList()),
          numbers.size());
    }
    Expression group =
        new Computed(
            Scala.seq(Arrays.<Expression>asList(target.slice(), target.recordKey())),
            DataTypes.IntegerType,
            row -> groups.numberFor(files.get(row.getInt(0)).getPartitionPath(), row.getString(1)));
    Expression isNew =
        new Computed(
            Scala.seq(Arrays.<Expression>asList(target.slice(), target.position())),
            DataTypes.BooleanType,
            row -> row.getLong(1) >= keptRows(files.get(row.getInt(0))));
    Dataset<Row> keys =
        QueryPlans.dataset(
            session,
            Plans.project(
                Arrays.asList(
                    Exprs.alias(group, "group"),
                    Exprs.alias(target.recordKey(), "key"),
                    Exprs.alias(target.slice(), "file")),
                Plans.filter(
                    files.stream().anyMatch(file -> keptRows(file) > 0) ? isNew : Exprs.TRUE,
                    target.scan(
                        snapshot, ScanScope.of(new ArrayList<>(numbers.keySet()), numbers::get)))));
    long count = files.stream().mapToLong(HoodieWriteStat::getNumInserts).sum();
    int tasks = (int) Math.min(groups.count(), count / FEWEST_KEYS_PER_TASK);
    Dataset<Row> gathered =
        tasks <= 1 && files.size() <= session.sparkContext().defaultParallelism()
            ? keys.coalesce(1)
            : keys.repartition(Math.max(1, tasks), keys.col("group"));
    return Execution.LINE.rows(
        session, QueryPlans.of(gathered.sortWithinPartitions("group", "key")));
  }

  private static long keptRows(HoodieWriteStat file) {
    return file.getNumWrites() - file.getNumInserts();
  }

  private Iterator<HoodieWriteStat> write(Iterator<InternalRow> keys) throws IOException {
    List<HoodieWriteStat> logs = new ArrayList<>();
    byte[][] places = new byte[files.size()][];
    try (TaskFiles task = WriteJob.taskFiles(context, conf.value().get())) {
      InternalRow row = keys.hasNext() ? keys.next() : null;
      while (row != null) {
        int group = row.getInt(0);
        try (IndexLog log = new IndexLog(task, groups.id(group))) {
          for (; row != null && row.getInt(0) == group; row = keys.hasNext() ? keys.next() : null) {
            int file = row.getInt(2);
            if (places[file] == null) {
              places[file] = IndexLog.placeOf(files.get(file), context.instant());
            }
            log.add(row.getString(1), places[file]);
          }
          logs.add(log.finish());
        }
      }
      task.finish();
    }
    return logs.iterator();
  }
}
