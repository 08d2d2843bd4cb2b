package io.hudisql.spark.writers;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.sql.SparkSession;

/** The local file system, which tells a session's watcher of each call. A watcher may throw. */
public final class WatchedFiles extends LocalFileSystem {
  private static final String WATCHER = "test.watcher";
  private static final Map<String, Watcher> WATCHERS = new ConcurrentHashMap<>();

  enum Call {
    READ,
    CREATE,
    /** Half of the first bytes of a file are stored. */
    WRITE,
    RENAME,
    /** A rename has taken effect. */
    RENAMED,
    DELETE
  }

  interface Watcher {
    void on(Call call, String path) throws IOException;
  }

  public WatchedFiles() {
    super(new Raw());
  }

  /** Runs {@code work} while the session's calls go to {@code watcher}. */
  static <T> T watching(SparkSession session, Watcher watcher, Supplier<T> work) {
    String id = UUID.randomUUID().toString();
    Map<String, String> settings =
        Map.of(
            WATCHER,
            id,
            "fs.file.impl",
            WatchedFiles.class.getName(),
            "fs.file.impl.disable.cache",
            "true");
    WATCHERS.put(id, watcher);
    settings.forEach(session.conf()::set);
    try {
      return work.get();
    } finally {
      settings.keySet().forEach(session.conf()::unset);
      WATCHERS.remove(id);
    }
  }

  private static final class Raw extends RawLocalFileSystem {
    private void tell(Call call, Path path) throws IOException {
      Watcher watcher = WATCHERS.get(getConf().get(WATCHER, ""));
      if (watcher != null && !isChecksumFile(path)) {
        watcher.on(call, path.toUri().getPath());
      }
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
      tell(Call.READ, path);
      return super.open(path, bufferSize);
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
      tell(Call.READ, path);
      return super.listStatus(path);
    }

    @Override
    protected OutputStream createOutputStreamWithMode(Path path, boolean append, FsPermission mode)
        throws IOException {
      tell(Call.CREATE, path);
      return new FilterOutputStream(super.createOutputStreamWithMode(path, append, mode)) {
        private boolean begun;

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          int head = begun ? 0 : length / 2;
          out.write(bytes, offset, head);
          if (!begun) {
            tell(Call.WRITE, path);
            begun = true;
          }
          out.write(bytes, offset + head, length - head);
        }
      };
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
      tell(Call.RENAME, to);
      boolean renamed = super.rename(from, to);
      tell(Call.RENAMED, to);
      return renamed;
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      tell(Call.DELETE, path);
      return super.delete(path, recursive);
    }

    /** Hadoop would start a process for each file. */
    @Override
    public void setPermission(Path path, FsPermission permission) {}
  }
}
