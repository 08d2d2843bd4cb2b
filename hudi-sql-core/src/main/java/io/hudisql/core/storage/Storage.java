package io.hudisql.core.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Opens Hudi's storage and writes files that must appear whole or not at all. */
public final class Storage {
  private Storage() {}

  public static HoodieStorage open(String path, Configuration conf) {
    return new WholeFileStorage(new StoragePath(path), new HadoopStorageConfiguration(conf));
  }

  public static FileSystem fileSystem(HoodieStorage storage) {
    return (FileSystem) storage.getFileSystem();
  }

  public static boolean isLocal(HoodieStorage storage) {
    FileSystem files = fileSystem(storage);
    return files instanceof LocalFileSystem || files instanceof RawLocalFileSystem;
  }

  public static Configuration conf(HoodieStorage storage) {
    return storage.getConf().unwrapAs(Configuration.class);
  }

  public static Path hadoopPath(StoragePath path) {
    return new Path(path.toUri());
  }

  /**
   * Creates a file atomically. Hudi's own method for this publishes a half-written file when the
   * disk fills, and stays silent when its rename fails.
   */
  public static void publish(HoodieStorage storage, StoragePath path, byte[] content)
      throws IOException {
    if (isObjectStore(storage.getScheme())) {
      // Closing uploads whatever was written, so a stream that has failed is left open.
      OutputStream out = storage.create(path, false);
      out.write(content);
      out.close();
      return;
    }
    StoragePath draft = new StoragePath(path.getParent(), "." + UUID.randomUUID() + ".draft");
    try {
      write(storage, draft, content);
      if (!storage.rename(draft, path)) {
        throw new IOException("Could not rename " + draft + " to " + path);
      }
    } catch (IOException | RuntimeException | FSError failure) {
      try {
        storage.deleteFile(draft);
      } catch (IOException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
  }

  public static void write(HoodieStorage storage, StoragePath path, byte[] content)
      throws IOException {
    try (OutputStream out = storage.create(path, false)) {
      out.write(content);
    }
  }

  /** The entries of a folder; none if it is missing. */
  public static List<StoragePathInfo> list(HoodieStorage storage, StoragePath folder)
      throws IOException {
    try {
      return storage.listDirectEntries(folder);
    } catch (FileNotFoundException missing) {
      return Collections.emptyList();
    }
  }

  /** On these stores a new object appears whole, and a rename is a copy. */
  public static boolean isObjectStore(String scheme) {
    return scheme.matches("s3[an]?|gs|oss|cosn?|obs");
  }
}
