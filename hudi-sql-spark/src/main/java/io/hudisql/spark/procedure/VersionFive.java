package io.hudisql.spark.procedure;

import io.hudisql.core.commit.Transactions;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.TableCaches;
import io.hudisql.spark.session.ExecutorEngine;
import java.io.IOException;
import java.util.Collections;
import java.util.Properties;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.table.upgrade.FiveToSixUpgradeHandler;
import org.apache.hudi.table.upgrade.SparkUpgradeDowngradeHelper;
import org.apache.spark.sql.SparkSession;

/**
 * Takes a table of Hudi 0.12 or 0.13 to version 6. Hudi 1.x has the step, but refuses to run it.
 */
final class VersionFive {
  private VersionFive() {}

  /**
   * Returns whether the table was at version 5.
   *
   * <p>No file of rows changes, so a pending write is no obstacle. It must not be one: a stopped
   * Flink job leaves one behind, which can be rolled back only at version 6.
   */
  static boolean upgrade(SparkSession session, TableLookup table) throws IOException {
    Snapshot before = table.handle().latest();
    if (before.definition().version() != 5) {
      return false;
    }
    Transactions.lockOf(before)
        .holding(
            () -> {
              Snapshot now = table.handle().latest();
              if (now.definition().version() == 5) {
                runStep(session, now);
              }
              return now;
            });
    TableCaches.refresh(session, table.target().relation());
    return true;
  }

  private static void runStep(SparkSession session, Snapshot snapshot) throws IOException {
    HoodieTableMetaClient table = snapshot.metaClient();
    new FiveToSixUpgradeHandler()
        .upgrade(
            HudiConfigs.forServices(snapshot, EngineType.SPARK, Collections.emptyMap()),
            new ExecutorEngine(session).context(),
            null,
            SparkUpgradeDowngradeHelper.getInstance());
    // The table itself comes last, so that a call which fails before it can be repeated.
    StoragePath metadata =
        new StoragePath(
            HoodieTableMetadata.getMetadataTableBasePath(table.getBasePath()),
            HoodieTableMetaClient.METAFOLDER_NAME);
    if (table.getStorage().exists(metadata)) {
      markAsSix(table.getStorage(), metadata);
    }
    markAsSix(table.getStorage(), table.getMetaPath());
  }

  private static void markAsSix(HoodieStorage storage, StoragePath metaFolder) {
    Properties version = new Properties();
    version.setProperty(HoodieTableConfig.VERSION.key(), "6");
    HoodieTableConfig.update(storage, metaFolder, version);
  }
}
