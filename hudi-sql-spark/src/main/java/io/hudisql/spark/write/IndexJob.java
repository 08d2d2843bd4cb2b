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
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.planner.stage.ChangeSummary.Tally;
import io.hudisql.planner.stage.StagedChanges;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.storage.MetaFiles;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * The Spark job that puts a commit's new keys into the record index. Hudi's writer would read every
 * key of each changed file twice, and send each new one through three shuffles as a Java object.
 */
final class IndexJob implements Serializable {
  private static final long serialVersionUID = 1L;

  /** These pass through the driver. For more, Hudi's writer keeps the index. */
  private static final long MOST_DELETED_KEYS = 200_000;

  private final WriteContext context;
  private final IndexGroups groups;
  private final List<Slice> files;
  private final Broadcast<SharedConf> conf;

  private IndexJob(
      WriteContext context, IndexGroups groups, List<Slice> files, Broadcast<SharedConf> conf) {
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
      List<Slice> files =
          all.stream().map(file -> sliceOf(file, context.instant())).collect(Collectors.toList());
      IndexJob job =
          new IndexJob(
              context, groups, files, SharedConf.broadcast(session, snapshot.handle().conf()));
      // A file's new rows are its last.
      long[] kept =
          all.stream().mapToLong(file -> file.getNumWrites() - file.getNumInserts()).toArray();
      long count = all.stream().mapToLong(HoodieWriteStat::getNumInserts).sum();
      logs =
          Jobs.collect(
              Jobs.map(
                  SortedKeys.of(
                      session, target.newInstance(), snapshot, files, kept, count, groups),
                  (task, keys) -> job.write(keys)));
      // What this process remembers of the index's folder would lack them.
      MetaFiles.distrust(new Path(snapshot.definition().location()));
    }
    return new RecordIndexChanges(groups, written, logs);
  }

  private static Slice sliceOf(HoodieWriteStat file, String instant) {
    DataFile base = new DataFile(new Path(file.getPath()).getName(), file.getFileSizeInBytes());
    return new Slice(
        file.getPartitionPath(), file.getFileId(), instant, base, Collections.emptyList());
  }

  private Iterator<HoodieWriteStat> write(Iterator<InternalRow> keys) throws IOException {
    try (TaskFiles task = WriteJob.taskFiles(context, conf.value().get())) {
      List<HoodieWriteStat> logs =
          SortedKeys.write(keys, files, group -> new IndexLog(task, groups.id(group)));
      task.finish();
      return logs.iterator();
    }
  }
}
