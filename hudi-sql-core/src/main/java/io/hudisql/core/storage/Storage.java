package io.hudisql.core.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.hudi.storage.StorageSchemes;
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

  /** Whether Hudi knows the scheme for one that creates and renames in one step. */
  static boolean isFileSystem(String scheme) {
    return StorageSchemes.isSchemeSupported(scheme)
        && StorageSchemes.isAtomicCreationSupported(scheme);
  }

  /** Begins an upload without a look at what is there, on the releases of S3A that allow that. */
  public static FSDataOutputStream beginUpload(FileSystem files, Path path) throws IOException {
    FSDataOutputStreamBuilder<?, ?> builder = files.createFile(path);
    builder.opt("fs.s3a.create.performance", true);
    return builder.overwrite(true).recursive().build();
  }

  /** Whether an upload can be begun and then given up, leaving nothing. */
  public static boolean canAbort(FileSystem files, Path path) throws IOException {
    return files.hasPathCapability(path, CommonPathCapabilities.ABORTABLE_STREAM);
  }

  public static void abort(FSDataOutputStream upload) {
    upload.abort();
  }

  /** Something that changes whenever the file's content does, on the stores that tell. */
  static Optional<String> tag(FileStatus file) {
    return file instanceof EtagSource
        ? Optional.ofNullable(((EtagSource) file).getEtag())
        : Optional.empty();
  }

  /** The way from a table with these properties to its timeline. */
  static String timelineFolder(Properties table) {
    ConfigProperty<String> path = HoodieTableConfig.TIMELINE_PATH;
    return table.getProperty(HoodieTableConfig.TIMELINE_LAYOUT_VERSION.key(), "").equals("2")
        ? HoodieTableMetaClient.METAFOLDER_NAME
            + "/"
            + table.getProperty(path.key(), path.defaultValue())
        : HoodieTableMetaClient.METAFOLDER_NAME;
  }

  static Path metaPath(HoodieTableMetaClient table) {
    return hadoopPath(table.getMetaPath());
  }

  static void updateProperties(HoodieTableMetaClient table, Properties changed) {
    HoodieTableConfig.update(table.getStorage(), table.getMetaPath(), changed);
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
