package io.hudisql.table.commit;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.CommitLog;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.protocol.Store;
import io.hudisql.table.snapshot.StoredTable;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.storage.Requests;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/**
 * An empty folder that is held for a new table, so that other statements which create it wait.
 * Unless it is kept, closing empties it again.
 */
public final class ClaimedFolder implements Closeable {
  private final FileSystem files;
  private final Path folder;
  private final boolean existed;
  private final TableLock lock;
  private final TableLock.Held held;
  private boolean ended;

  private ClaimedFolder(StoredTable<?> table, boolean existed, TableLock lock, TableLock.Held held)
      throws IOException {
    this.files = table.files();
    this.folder = new Path(table.location());
    this.existed = existed;
    this.lock = lock;
    this.held = held;
  }

  /**
   * Waits until nobody else is creating a table in the folder, then claims it.
   *
   * @param creation the files that are put there in the same step
   * @return nothing if the folder holds a table
   */
  public static Optional<ClaimedFolder> claim(
      StoredTable<?> table, Requests.Request<Entry> creation) throws IOException {
    FileSystem files = table.files();
    Path folder = new Path(table.location());
    TableLock lock = new TableLock(table);
    boolean existed = exists(files, folder);
    if (existed && !isVacant(files, folder, "")) {
      lock.awaitRelease();
      if (!table.exists() && mayBeHalfMade(files, folder)) {
        // Whoever comes next publishes what a killed writer has decided.
        lock.acquire().close();
      }
      if (table.exists()) {
        return Optional.empty();
      }
      if (!isVacant(files, folder, "")) {
        throw ErrorClass.HUDI_LOCATION_IN_USE.with(
            table.name(), table.location(), "the folder is not empty");
      }
    }
    try {
      TableLock.Held held =
          lock.acquireNew(
              existed,
              first -> {
                if (!first && !isVacant(files, folder, "")) {
                  throw new Taken();
                }
                return creation.run();
              });
      return Optional.of(new ClaimedFolder(table, existed, lock, held));
    } catch (Taken byRival) {
      return claim(table, creation);
    }
  }

  /** Whether it has nothing but metadata, and a log among that. */
  private static boolean mayBeHalfMade(FileSystem files, Path folder) throws IOException {
    return HadoopFiles.list(files, folder).size() == 1
        && HadoopFiles.list(files, new Path(folder, Store.LOG)).stream()
            .anyMatch(file -> CommitLog.isLogFile(file.getPath().getName()));
  }

  /** S3A would ask for a file, and only then for a folder. */
  @SuppressWarnings("deprecation") // No other calls ask for just one of the two.
  private static boolean exists(FileSystem files, Path folder) throws IOException {
    List<Requests.Request<Boolean>> kinds =
        Arrays.asList(() -> files.isDirectory(folder), () -> files.isFile(folder));
    return Requests.map(kinds, Requests.Request::run).contains(true);
  }

  /** A write that outlived its table may leave its log, its markers and its heartbeat. */
  private static boolean isVacant(FileSystem files, Path folder, String inside) throws IOException {
    List<FileStatus> entries = HadoopFiles.list(files, folder);
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      if (entry.isFile()
          && !(inside.equals(Store.LOG) && (CommitLog.isLogFile(name) || name.startsWith(".")))) {
        return false;
      }
    }
    for (FileStatus entry : entries) {
      String path = inside + entry.getPath().getName();
      if (entry.isDirectory()
          && !path.equals(HoodieTableMetaClient.TEMPFOLDER_NAME)
          && !path.equals(HoodieTableMetaClient.HEARTBEAT_FOLDER_NAME)
          && !isVacant(files, entry.getPath(), path + "/")) {
        return false;
      }
    }
    return true;
  }

  public void keep() throws IOException {
    ended = true;
    try (TableLock.Held released = held) {
      if (HadoopFiles.isObjectStore(files)) {
        lock.letGo();
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (!ended) {
      ended = true;
      try (TableLock.Held released = held) {
        Interrupts.despite(this::clear);
      }
    }
  }

  /** If another statement has taken the folder over, it fails and deletes nothing. */
  private void clear() throws IOException {
    List<Path> folders = new ArrayList<>();
    Map<Boolean, List<Path>> found =
        HadoopFiles.walk(files, folder, folders).stream()
            .collect(Collectors.partitioningBy(file -> CommitLog.isLogFile(file.getName())));
    lock.confirm();
    Requests.forEach(Objects.requireNonNull(found.get(false)), file -> files.delete(file, false));
    // The log goes last, or a waiting statement would take the remains for a table.
    lock.abandon();
    Requests.forEach(Objects.requireNonNull(found.get(true)), file -> files.delete(file, false));
    for (Path emptied : folders.subList(0, folders.size() - (existed ? 1 : 0))) {
      HadoopFiles.deleteIfEmpty(files, emptied);
    }
  }

  /** A rival made a table there between the look and the claim. */
  private static final class Taken extends IOException {
    private static final long serialVersionUID = 1L;
  }
}
