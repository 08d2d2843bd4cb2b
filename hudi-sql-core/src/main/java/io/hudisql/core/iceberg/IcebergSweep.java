package io.hudisql.core.iceberg;

import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Requests;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/** Deletes earlier Iceberg versions, and the manifests and sidecars that no other needs. */
public final class IcebergSweep {
  /** How long a version stays after the next one has come, for queries that are under way. */
  public static final Duration GRACE = Duration.ofDays(1);

  private static final int VERSIONS_PER_SWEEP = 100;

  private final TableHandle handle;
  private final TableLock lock;
  private final IcebergFolder folder;

  public IcebergSweep(TableHandle handle, TableLock lock) throws IOException {
    this.handle = handle;
    this.lock = lock;
    folder = new IcebergFolder(handle);
  }

  public static boolean isDueAfter(IcebergVersion version) {
    return version.number % VERSIONS_PER_SWEEP == 0;
  }

  /** Keeps every version that was the newest at some moment of the last {@code time}. */
  public void keep(Duration time) throws IOException {
    try (TableLock.Held held = lock.acquire()) {
      List<FileStatus> found = folder.walk();
      NavigableMap<Long, FileStatus> versions = IcebergFolder.versionsAmong(found);
      long since = time.isZero() ? Long.MAX_VALUE : System.currentTimeMillis() - time.toMillis();
      Optional<Map.Entry<Long, FileStatus>> oldest =
          versions.descendingMap().entrySet().stream()
              .filter(version -> version.getValue().getModificationTime() <= since)
              .findFirst();
      if (!oldest.isPresent()) {
        return;
      }
      // A file that one version drops is in no later one, so those in between need only newer ones.
      long before = time.isZero() ? Long.MAX_VALUE : oldest.get().getValue().getModificationTime();
      found.removeIf(file -> file.getModificationTime() >= before);
      sparePartsOf(versions.lastKey(), found);
      try {
        sparePartsOf(oldest.get().getKey(), found);
      } catch (FileNotFoundException unreadable) {
        // Then no query is under way on it.
      }
      delete(versions.headMap(oldest.get().getKey()).values(), found);
    }
  }

  private void sparePartsOf(long number, List<FileStatus> doomed) throws IOException {
    boolean hasSidecars =
        doomed.stream().anyMatch(file -> Sidecars.isOne(file.getPath().getName()));
    Set<Path> needed =
        folder
            .version(number)
            .filter(found -> found.isAt(folder))
            .orElseThrow(
                () -> new FileNotFoundException("Version " + number + " is another table's"))
            .parts(folder, hasSidecars);
    doomed.removeIf(file -> needed.contains(IcebergFolder.placeOf(file.getPath())));
  }

  /** Leaves no Iceberg table in the folder, unless another writer keeps one there. */
  public void removeAll() throws IOException {
    try (TableLock.Held held = lock.acquire()) {
      IcebergView.forget(folder.location);
      List<FileStatus> found = folder.walk();
      NavigableMap<Long, FileStatus> versions = IcebergFolder.versionsAmong(found);
      if (!versions.isEmpty() && folder.version(versions.lastKey()).isPresent()) {
        // Until the last one goes, readers get that or an error.
        delete(versions.headMap(versions.lastKey()).values(), Collections.emptyList());
        folder.files.delete(folder.hint(), false);
        delete(Collections.singleton(versions.lastEntry().getValue()), found);
      } else {
        delete(Collections.emptyList(), found);
      }
    }
  }

  /** Of the other files, it spares those that are not ours, and the sidecars of pending writes. */
  private void delete(Collection<FileStatus> versions, List<FileStatus> others) throws IOException {
    HoodieTimeline pending = handle.open().getActiveTimeline().filterInflightsAndRequested();
    List<Path> parts =
        others.stream()
            .map(FileStatus::getPath)
            .filter(IcebergFolder::isPart)
            .filter(
                path ->
                    !Sidecars.isOne(path.getName())
                        || !pending.containsInstant(Sidecars.instantOf(path.getName())))
            .collect(Collectors.toList());
    lock.confirm();
    Requests.forEach(versions, file -> folder.files.delete(file.getPath(), false));
    Requests.forEach(parts, path -> folder.files.delete(path, false));
    if (pending.empty()) {
      deleteEmptyFoldersOf(parts);
    }
  }

  /** Their names are partition values. */
  private void deleteEmptyFoldersOf(List<Path> deleted) throws IOException {
    int top = folder.path(IcebergFolder.NAME).depth();
    for (Path parent : deleted.stream().map(Path::getParent).collect(Collectors.toSet())) {
      for (Path each = parent;
          each.depth() >= top && HadoopFiles.list(folder.files, each).isEmpty();
          each = each.getParent()) {
        HadoopFiles.deleteIfEmpty(folder.files, each);
      }
    }
  }
}
