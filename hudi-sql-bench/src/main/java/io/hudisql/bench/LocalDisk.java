package io.hudisql.bench;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFs;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsConstants;
import org.apache.hadoop.fs.Path;

/**
 * Gives every engine hudi-sql's local file system. Hadoop's own starts a process for each file when
 * its native library is missing, which would slow the peers alone. This class is that file system
 * for Hadoop's other API, by which Delta and streams commit.
 */
public final class LocalDisk extends ChecksumFs {
  static final String FILE_SYSTEM = "io.hudisql.table.storage.LocalFiles";

  /** Constants, which the JVM that starts the engines can read without Hadoop. */
  static final String FILE_SYSTEM_SETTING = "spark.hadoop.fs.file.impl=" + FILE_SYSTEM;

  static final String OWN_SETTING =
      "spark.hadoop.fs.AbstractFileSystem.file.impl=io.hudisql.bench.LocalDisk";

  public LocalDisk(URI uri, Configuration conf) throws IOException, URISyntaxException {
    super(new Raw(conf));
  }

  private static final class Raw extends DelegateToFileSystem {
    Raw(Configuration conf) throws IOException, URISyntaxException {
      super(
          FsConstants.LOCAL_FS_URI,
          FileSystem.getLocal(conf).getRawFileSystem(),
          conf,
          "file",
          false);
    }

    /** Hadoop would run {@code readlink}, and a table has no links. */
    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
      return getFileStatus(path);
    }

    /** Likewise. The caller has made sure that nothing is in the way. */
    @Override
    public void renameInternal(Path from, Path to) throws IOException {
      if (!fsImpl.rename(from, to)) {
        throw new IOException("Could not rename " + from + " to " + to);
      }
    }
  }
}
