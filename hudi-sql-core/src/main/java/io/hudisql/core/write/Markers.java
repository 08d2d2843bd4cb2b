package io.hudisql.core.write;

import io.hudisql.core.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * Hudi's direct markers: a task names each file here before it creates it, so that files of failed
 * and repeated attempts can be found. Tasks may write only while the gate file exists.
 */
public final class Markers {
  private static final String SUFFIX = HoodieTableMetaClient.MARKER_EXTN + ".";

  private final HoodieStorage storage;
  private final StoragePath folder;
  private final StoragePath gate;

  public Markers(HoodieStorage storage, String location, String instant) {
    this.storage = storage;
    this.folder =
        new StoragePath(new StoragePath(location, HoodieTableMetaClient.TEMPFOLDER_NAME), instant);
    this.gate = new StoragePath(folder, "hudi-sql.open");
  }

  public void open() throws IOException {
    storage.create(gate, true).close();
  }

  /** Turns away tasks that Spark has given up on, and returns the paths that were marked. */
  public Set<String> seal() throws IOException {
    storage.deleteFile(gate);
    Set<String> paths = new TreeSet<>();
    collect(folder, "", paths);
    return paths;
  }

  private void collect(StoragePath parent, String prefix, Set<String> paths) throws IOException {
    for (StoragePathInfo entry : Storage.list(storage, parent)) {
      String name = entry.getPath().getName();
      if (entry.isDirectory()) {
        collect(entry.getPath(), prefix + name + "/", paths);
      } else if (name.contains(SUFFIX)) {
        paths.add(prefix + name.substring(0, name.lastIndexOf(SUFFIX)));
      }
    }
  }

  void mark(String relativePath, IOType type) throws IOException {
    storage.create(new StoragePath(folder, relativePath + SUFFIX + type), true).close();
    checkOpen();
  }

  void mark(Map<String, IOType> paths) throws IOException {
    for (Map.Entry<String, IOType> path : paths.entrySet()) {
      mark(path.getKey(), path.getValue());
    }
  }

  void checkOpen() throws IOException {
    if (!storage.exists(gate)) {
      throw new FileNotFoundException(
          "The commit that this task wrote for has ended: " + folder.getName());
    }
  }

  public void delete() throws IOException {
    storage.deleteDirectory(folder);
  }
}
