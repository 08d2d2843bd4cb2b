package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.avro.model.HoodieCleanFileInfo;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.model.CleanFileInfo;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.CleanerUtils;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.table.HoodieJavaTable;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.action.clean.CleanPlanner;

/** Plans the clean of a table whose retention reaches back into its {@link EarlyArchive}. */
final class ArchivedClean {
  private ArchivedClean() {}

  /** Hudi's plan, but from a given time on and not from an active commit. */
  static Optional<HoodieCleanerPlan> plan(Snapshot snapshot, String oldestRetained)
      throws IOException {
    String time = FollowedRetention.reachingBack(snapshot, oldestRetained);
    String action = snapshot.metaClient().getCommitActionType();
    Option<HoodieInstant> earliest =
        Option.of(
            snapshot.metaClient().createNewInstant(HoodieInstant.State.COMPLETED, action, time));
    HoodieWriteConfig config =
        HudiConfigs.forServices(snapshot.metaClient(), snapshot.definition(), EngineType.JAVA);
    HoodieEngineContext context = new DriverEngine(snapshot.handle().conf()).context();
    HoodieTable<?, ?, ?, ?> table = HoodieJavaTable.create(config, context);
    try {
      CleanPlanner<?, ?, ?, ?> planner = new CleanPlanner<>(context, table, config);
      Map<String, List<HoodieCleanFileInfo>> files = new HashMap<>();
      List<String> emptied = new ArrayList<>();
      List<String> partitions = planner.getPartitionPathsToClean(earliest);
      for (List<String> batch :
          CollectionUtils.batches(partitions, config.getCleanerParallelism())) {
        table.getHoodieView().loadPartitions(batch);
        for (String partition : batch) {
          Pair<Boolean, List<CleanFileInfo>> expired = planner.getDeletePaths(partition, earliest);
          if (!expired.getValue().isEmpty()) {
            files.put(partition, CleanerUtils.convertToHoodieCleanFileInfoList(expired.getValue()));
          }
          if (expired.getKey()) {
            emptied.add(partition);
          }
        }
      }
      return files.isEmpty()
          ? Optional.empty()
          : Optional.of(
              Expiry.plan(
                  snapshot.metaClient(),
                  earliest.get(),
                  files,
                  emptied,
                  table.getSavepointTimestamps()));
    } finally {
      table.getHoodieView().close();
    }
  }
}
