package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.write.Markers;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/** The heartbeats and markers of writes that are over. */
public final class Leftovers {
  private final HoodieTableMetaClient table;
  private final List<String> ofCommits = new ArrayList<>();

  /** Of writers that died just before their instant or just after it. */
  private final List<String> abandoned = new ArrayList<>();

  /** Lists them. */
  public Leftovers(Snapshot snapshot) throws IOException {
    table = snapshot.metaClient();
    HoodieTimeline pending = table.getActiveTimeline().filterInflightsAndRequested();
    if (!pending.filterPendingRollbackTimeline().empty()) {
      return;
    }
    StoragePath heartbeats =
        new StoragePath(table.getBasePath(), HoodieTableMetaClient.HEARTBEAT_FOLDER_NAME);
    for (StoragePathInfo heartbeat : Storage.list(table.getStorage(), heartbeats)) {
      String instant = heartbeat.getPath().getName();
      if (snapshot.commits().containsInstant(instant)) {
        ofCommits.add(instant);
      } else if (!pending.containsInstant(instant)
          && Heartbeat.isOld(heartbeat, snapshot.definition())) {
        abandoned.add(instant);
      }
    }
  }

  /** The heartbeat goes last, since it is what leads to the markers. */
  public static void remove(HoodieTableMetaClient table, String instant) throws IOException {
    new Markers(table.getStorage(), table.getBasePath().toString(), instant).delete();
    table.getStorage().deleteFile(Heartbeat.path(table, instant));
  }

  public int countOfCommits() {
    return ofCommits.size();
  }

  /** Needs no hold. */
  public void removeThoseOfCommits() throws IOException {
    Requests.forEach(ofCommits, instant -> remove(table, instant));
  }

  boolean areAnyAbandoned() {
    return !abandoned.isEmpty();
  }

  /** The snapshot was taken during a hold, so no beginning is half published. */
  void removeAbandoned() throws IOException {
    Requests.forEach(abandoned, instant -> remove(table, instant));
  }
}
