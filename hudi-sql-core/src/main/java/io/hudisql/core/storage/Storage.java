package io.hudisql.core.storage;

import io.hudisql.table.storage.HadoopFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Opens Hudi's storage, and leads from it to Hadoop's. */
public final class Storage {
  private Storage() {}

  public static HoodieStorage open(String path, Configuration conf) {
    return new WholeFileStorage(new StoragePath(path), new HadoopStorageConfiguration(conf));
  }

  public static FileSystem fileSystem(HoodieStorage storage) {
    return (FileSystem) storage.getFileSystem();
  }

  public static FileSystem fileSystem(HoodieTableMetaClient table) {
    return fileSystem(table.getStorage());
  }

  /** Creates a file that appears whole or not at all. */
  public static void publish(HoodieStorage storage, StoragePath path, byte[] content)
      throws IOException {
    HadoopFiles.publish(fileSystem(storage), hadoopPath(path), content);
  }

  public static Configuration conf(HoodieStorage storage) {
    return storage.getConf().unwrapAs(Configuration.class);
  }

  public static Path hadoopPath(StoragePath path) {
    return new Path(path.toUri());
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
}
