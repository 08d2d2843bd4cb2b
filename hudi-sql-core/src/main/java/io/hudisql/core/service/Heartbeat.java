package io.hudisql.core.service;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.storage.TouchedFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/** Hudi's heartbeat file, which tells other writers that a pending commit is alive. */
public final class Heartbeat {
  private final TouchedFile file;
  private final long patience;

  /**
   * Keeps a heartbeat going.
   *
   * @param since a time no later than the file's first write
   */
  public Heartbeat(
      HoodieTableMetaClient table, TableDefinition definition, String instant, long since) {
    patience = patience(definition);
    file =
        new TouchedFile(
            Storage.fileSystem(table),
            Storage.hadoopPath(path(table, instant)),
            definition.settings().number(Setting.HEARTBEAT_INTERVAL) / 3,
            since);
  }

  /** Whether another writer can at any time have taken this one for dead. */
  public boolean hasLapsed() {
    return file.longestSilenceMillis() > patience;
  }

  /** Leaves the file, so that others find its owner dead. */
  public void stop() {
    file.stop();
  }

  public static boolean hasStopped(
      HoodieTableMetaClient table, TableDefinition definition, String instant) throws IOException {
    try {
      return isOld(table.getStorage().getPathInfo(path(table, instant)), definition);
    } catch (FileNotFoundException none) {
      return false;
    }
  }

  static boolean isOld(StoragePathInfo heartbeat, TableDefinition table) {
    return System.currentTimeMillis() - heartbeat.getModificationTime() > patience(table);
  }

  /** Whether a pending commit was started by this product. */
  static boolean isOurs(HoodieTableMetaClient table, HoodieInstant instant) {
    try {
      return instant.isInflight()
          && table
                  .getActiveTimeline()
                  .readCommitMetadata(instant)
                  .getMetadata(CommitContents.OPERATION)
              != null;
    } catch (IOException | HoodieException unreadable) {
      return false;
    }
  }

  private static long patience(TableDefinition table) {
    return table.settings().number(Setting.HEARTBEAT_INTERVAL)
        * table.settings().number(Setting.HEARTBEAT_MISSES);
  }

  public static String relativePath(String instant) {
    return HoodieTableMetaClient.HEARTBEAT_FOLDER_NAME + "/" + instant;
  }

  static StoragePath path(HoodieTableMetaClient table, String instant) {
    return new StoragePath(table.getBasePath(), relativePath(instant));
  }
}
