package io.hudisql.core.log;

import io.hudisql.core.fetch.StoredFile;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/**
 * Before table version 8, a failed writer may leave a torn block in a log that the table goes on
 * using. Only the commits can tell such a block from one that was whole and held rows.
 */
final class TornBlocks {
  private TornBlocks() {}

  static boolean wasCommitted(TableDefinition table, StoredFile log, long position) {
    HoodieTableMetaClient client =
        HoodieTableMetaClient.builder()
            .setStorage(Storage.open(table.location(), log.files().getConf()))
            .setBasePath(table.location())
            .build();
    return Commits.filesNewestFirst(client, Commits.completed(client))
        .filter(
            stat ->
                stat instanceof HoodieDeltaWriteStat
                    && stat.getPath().endsWith(log.path().getName()))
        .filter(stat -> stat.getNumWrites() + stat.getNumDeletes() > 0)
        .anyMatch(
            stat -> {
              long start = ((HoodieDeltaWriteStat) stat).getLogOffset();
              return start <= position && position < start + stat.getTotalWriteBytes();
            });
  }
}
