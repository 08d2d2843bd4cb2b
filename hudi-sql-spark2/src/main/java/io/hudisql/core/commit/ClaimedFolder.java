package io.hudisql.core.commit;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.StoredSettings;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** An empty folder taken for a new table. Unless it is kept, closing leaves it as it was found. */
public final class ClaimedFolder implements Closeable {
  private final TableHandle table;
  private final boolean existed;
  private boolean kept;

  private ClaimedFolder(TableHandle table, boolean existed) {
    this.table = table;
    this.existed = existed;
  }

  /** Nothing if the folder holds a table. */
  public static Optional<ClaimedFolder> claim(TableHandle table) throws IOException {
    FileSystem files = table.files();
    Path folder = new Path(table.location());
    boolean existed = files.exists(folder);
    if ((!existed || files.listStatus(folder).length == 0) && create(files, claimFile(table))) {
      if (!table.exists()) {
        return Optional.of(new ClaimedFolder(table, existed));
      }
      // A rival came and went between the look and the claim.
      files.delete(claimFile(table), false);
    }
    boolean holdsTable = table.exists();
    if (files.exists(claimFile(table))) {
      throw ErrorClass.HUDI_LOCATION_IN_USE.with(
          table.name(),
          folder,
          "another statement is creating a table there. If that one died, delete .hoodie/hudi-sql/claimed, and the folder only if it holds no table that you need");
    }
    if (!holdsTable) {
      throw ErrorClass.HUDI_LOCATION_IN_USE.with(table.name(), folder, "the folder is not empty");
    }
    return Optional.empty();
  }

  private static Path claimFile(TableHandle table) {
    return new Path(table.metaFolder(), StoredSettings.FOLDER + "/claimed");
  }

  private static boolean create(FileSystem files, Path claim) throws IOException {
    files.mkdirs(claim.getParent());
    // Hadoop's local file system looks first and creates after, so two callers can both win.
    return files.getUri().getScheme().equals("file")
        ? new File(claim.toUri().getPath()).createNewFile()
        : files.createNewFile(claim);
  }

  public void keep() throws IOException {
    kept = true;
    table.files().delete(claimFile(table), false);
  }

  @Override
  public void close() throws IOException {
    if (kept) {
      return;
    }
    FileSystem files = table.files();
    Path folder = new Path(table.location());
    // The claim goes last, with its folder.
    for (FileStatus entry : files.listStatus(folder)) {
      if (!entry.getPath().getName().equals(table.metaFolder().getName())) {
        files.delete(entry.getPath(), true);
      }
    }
    files.delete(existed ? table.metaFolder() : folder, true);
  }
}
