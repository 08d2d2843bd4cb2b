package io.hudisql.spark2.write;

import io.hudisql.spark2.table.Hudi0Configs;
import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.client.heartbeat.HoodieHeartbeatClient;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.marker.MarkerType;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.marker.WriteMarkers;
import org.apache.hudi.table.marker.WriteMarkersFactory;
import org.apache.spark.sql.SparkSession;

/** Hudi's write client, for a commit whose files our own tasks write. */
@SuppressWarnings("unchecked") // Hudi's class overrides a generic method unchecked.
final class WriteClient extends SparkRDDWriteClient<OverwriteWithLatestAvroPayload> {
  private static final long serialVersionUID = 1L;

  private final transient TableLock lock;

  WriteClient(
      SparkSession session, Hudi0Snapshot snapshot, TableLock lock, Map<String, String> settings)
      throws IOException {
    super(
        new Hudi0Context(session, snapshot.handle().conf()),
        Hudi0Configs.forWrite(snapshot, settings));
    this.lock = lock;
    lock.confirm();
  }

  /** Hudi's steps, but the file that completes the commit is decided in the commit log. */
  @Override
  @SuppressWarnings("rawtypes") // Hudi's method takes a raw table.
  protected void commit(
      HoodieTable table,
      String action,
      String instant,
      HoodieCommitMetadata commit,
      List<HoodieWriteStat> files)
      throws IOException {
    finalizeWrite(table, instant, files);
    writeTableMetadata(table, instant, action, commit);
    byte[] content = commit.toJsonString().getBytes(StandardCharsets.UTF_8);
    lock.append(
        undisturbed ->
            new Entry()
                .then(path(HoodieInstant.State.COMPLETED, action, instant), content)
                .whileExists(path(HoodieInstant.State.INFLIGHT, action, instant)));
  }

  private static String path(HoodieInstant.State state, String action, String instant) {
    return HoodieTableMetaClient.METAFOLDER_NAME
        + "/"
        + new HoodieInstant(state, action, instant).getFileName();
  }

  /** Puts the instant in flight, and returns the table for its tasks. */
  HoodieTable<?, ?, ?, ?> begin(String instant, String action, HoodieCommitMetadata plan)
      throws IOException {
    startCommitWithTime(instant, action);
    // For a DELETE, Hudi would swap our schema for the last commit's, which may be a compaction.
    HoodieTable<?, ?, ?, ?> table = initTable(WriteOperationType.UPSERT, Option.of(instant));
    preWrite(instant, plan.getOperationType(), table.getMetaClient());
    table
        .getActiveTimeline()
        .transitionRequestedToInflight(
            new HoodieInstant(HoodieInstant.State.REQUESTED, action, instant),
            Option.of(plan.toJsonString().getBytes(StandardCharsets.UTF_8)));
    return table;
  }

  /**
   * Rolls a write back. If another writer has done that already, tasks may have written since, and
   * Hudi would take their files for committed once its timeline no longer reaches back to them.
   */
  @SuppressWarnings("deprecation") // Hudi 0.11 has no other public rollback.
  void undo(String instant, List<HoodieWriteStat> files) {
    HoodieTable<?, ?, ?, ?> table = createTable(config, hadoopConf);
    if (!table.getActiveTimeline().containsInstant(instant)) {
      HoodieInstant requested =
          new HoodieInstant(
              HoodieInstant.State.REQUESTED, table.getMetaClient().getCommitActionType(), instant);
      table.getActiveTimeline().createNewInstant(requested);
      table.getActiveTimeline().transitionRequestedToInflight(requested, Option.empty());
      WriteMarkers markers = WriteMarkersFactory.get(MarkerType.DIRECT, table, instant);
      for (HoodieWriteStat file : files) {
        boolean isLog = file instanceof HoodieDeltaWriteStat;
        markers.createIfNotExists(
            file.getPartitionPath(),
            isLog
                ? FSUtils.makeBaseFileName(file.getPrevCommit(), "0-0-0", file.getFileId())
                : new Path(file.getPath()).getName(),
            isLog ? IOType.APPEND : IOType.CREATE);
      }
    }
    rollback(instant);
  }

  /**
   * Hudi takes a writer that keeps no heartbeat for a dead one, and by default its own keep none.
   */
  @Override
  protected List<String> getInstantsToRollback(
      HoodieTableMetaClient table, HoodieFailedWritesCleaningPolicy policy, Option<String> own) {
    List<String> dead = new ArrayList<>();
    for (String instant : super.getInstantsToRollback(table, policy, own)) {
      try {
        if (HoodieHeartbeatClient.heartbeatExists(fs, basePath, instant)) {
          dead.add(instant);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return dead;
  }
}
