package io.hudisql.core.commit;

import io.hudisql.core.service.AbandonedRecord;
import io.hudisql.core.service.Heartbeat;
import io.hudisql.core.service.Leftovers;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.Markers;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.MetaFiles;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.StoragePath;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One instant from its start to its commit or removal: its heartbeat, markers and files. */
final class PendingWrite {
  private static final Logger LOG = LoggerFactory.getLogger(PendingWrite.class);

  private final HoodieTableMetaClient table;
  private final TableDefinition definition;
  private final TableLock lock;
  private final String action;
  private final String time;
  private final Markers markers;
  private final Heartbeat heartbeat;

  private PendingWrite(Snapshot snapshot, TableLock lock, String action, String time, long since) {
    this.table = snapshot.metaClient();
    this.definition = snapshot.definition();
    this.lock = lock;
    this.action = action;
    this.time = time;
    markers = new Markers(table.getStorage(), definition.location(), time);
    heartbeat = new Heartbeat(table, definition, time, since);
  }

  /** The write that a beginning has put on the timeline. */
  static PendingWrite begun(Snapshot snapshot, TableLock lock, Beginning beginning) {
    return new PendingWrite(snapshot, lock, beginning.action, beginning.time, beginning.since);
  }

  /** Takes over a service that is inflight, and deletes what earlier tries have left. */
  static PendingWrite resume(Snapshot snapshot, TableLock lock, String action, String time)
      throws IOException {
    AbandonedRecord.erase(snapshot, time);
    Markers markers =
        new Markers(snapshot.metaClient().getStorage(), snapshot.definition().location(), time);
    Set<String> strays = markers.seal();
    lock.confirm();
    delete(snapshot.metaClient(), strays);
    long since = System.currentTimeMillis();
    lock.append(undisturbed -> Beginning.admission(time));
    return new PendingWrite(snapshot, lock, action, time, since);
  }

  String time() {
    return time;
  }

  String action() {
    return action;
  }

  Heartbeat heartbeat() {
    return heartbeat;
  }

  /** Turns away the tasks that are still running, and gives the files that no result names. */
  Set<String> straysBeside(List<WrittenFile> files) throws IOException {
    Set<String> strays = markers.seal();
    for (WrittenFile file : files) {
      strays.remove(file.stat().getPath());
      if (file.stat().getCdcStats() != null) {
        strays.removeAll(file.stat().getCdcStats().keySet());
      }
    }
    return strays;
  }

  void delete(Set<String> paths) throws IOException {
    delete(table, paths);
  }

  private static void delete(HoodieTableMetaClient table, Set<String> paths) throws IOException {
    Requests.forEach(
        paths, path -> table.getStorage().deleteFile(new StoragePath(table.getBasePath(), path)));
  }

  /** Only while no other write is pending, which might be about to use one. */
  void deleteEmptyFoldersOf(Set<String> deleted) throws IOException {
    FileSystem files = Storage.fileSystem(table);
    Path root = new Path(definition.location());
    for (String path : deleted) {
      for (Path folder = HadoopFiles.child(root, path).getParent();
          folder.depth() > root.depth() && HadoopFiles.list(files, folder).isEmpty();
          folder = folder.getParent()) {
        HadoopFiles.deleteIfEmpty(files, folder);
      }
    }
  }

  /** Takes an instant off the timeline that has no files, and whose commit is in no entry. */
  void withdraw() throws IOException {
    try {
      // While its beginning is the last entry, the next writer would publish that again.
      lock.append(undisturbed -> new Entry());
    } catch (IOException | HudiSqlException e) {
      LOG.warn(
          "Instant {} of {} may come back, to be rolled back later", time, definition.name(), e);
    }
    try {
      Instants.withdraw(table, action, time);
    } finally {
      MetaFiles.distrust(new Path(definition.location()));
    }
  }

  /** On an object store, upkeep removes what many commits have left in one go. */
  void end(boolean committed) throws IOException {
    heartbeat.stop();
    if (!committed || !HadoopFiles.isObjectStore(Storage.fileSystem(table))) {
      Leftovers.remove(table, time);
    }
  }
}
