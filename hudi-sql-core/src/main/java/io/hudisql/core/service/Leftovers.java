package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Requests;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.write.Markers;
import java.io.IOException;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.storage.StoragePath;

/** The heartbeats and markers of writes that are over. */
public final class Leftovers {
  private Leftovers() {}

  /** The heartbeat goes last, since it is what leads to the markers. */
  public static void remove(HoodieTableMetaClient table, String instant) throws IOException {
    new Markers(table.getStorage(), table.getBasePath().toString(), instant).delete();
    table.getStorage().deleteFile(Heartbeat.path(table, instant));
  }

  /** Those of commits, and of writers that died just before their instant or just after it. */
  static void removeAll(Snapshot snapshot) throws IOException {
    HoodieTableMetaClient table = snapshot.metaClient();
    HoodieTimeline pending = table.getActiveTimeline().filterInflightsAndRequested();
    if (!pending.filterPendingRollbackTimeline().empty()) {
      return;
    }
    StoragePath heartbeats =
        new StoragePath(table.getBasePath(), HoodieTableMetaClient.HEARTBEAT_FOLDER_NAME);
    Requests.forEach(
        Storage.list(table.getStorage(), heartbeats),
        heartbeat -> {
          String instant = heartbeat.getPath().getName();
          if (!pending.containsInstant(instant)
              && (snapshot.commits().containsInstant(instant)
                  || Heartbeat.isOld(heartbeat, snapshot.definition()))) {
            remove(table, instant);
          }
        });
  }
}
