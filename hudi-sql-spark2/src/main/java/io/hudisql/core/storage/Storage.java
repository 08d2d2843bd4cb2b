package io.hudisql.core.storage;

import java.io.IOException;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** How Hudi 0.11 reaches a table's files. */
public final class Storage {
  private Storage() {}

  public static FileSystem fileSystem(HoodieTableMetaClient table) {
    return table.getRawFs();
  }

  /** Hudi 0.11 does not say which schemes create and rename in one step. */
  static boolean isFileSystem(String scheme) {
    return scheme.matches("file|hdfs|viewfs");
  }

  public static FSDataOutputStream beginUpload(FileSystem files, Path path) throws IOException {
    return files.create(path, true);
  }

  /** Hadoop 2 cannot give up an upload. */
  public static boolean canAbort(FileSystem files, Path path) {
    return false;
  }

  /** An upload that is never closed leaves nothing. */
  public static void abort(FSDataOutputStream upload) {}

  static Optional<String> tag(FileStatus file) {
    return Optional.empty();
  }

  static String timelineFolder(Properties table) {
    return HoodieTableMetaClient.METAFOLDER_NAME;
  }

  static Path metaPath(HoodieTableMetaClient table) {
    return new Path(table.getMetaPath());
  }

  static void updateProperties(HoodieTableMetaClient table, Properties changed) {
    HoodieTableConfig.update(table.getFs(), metaPath(table), changed);
  }
}
