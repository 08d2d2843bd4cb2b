package io.hudisql.spark.writers;

import io.hudisql.table.storage.LocalFiles;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.sql.SparkSession;

/** The local file system, which tells a session's watcher of each call. A watcher may throw. */
public final class WatchedFiles extends LocalFiles {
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

    /** Checksum files count as no calls, but a full disk has no room for them either. */
    default void onChecksumWrite() throws IOException {}

    /** Hears of each new stream, and returns what hears of its closing. */
    default Runnable opened(String path) {
      return () -> {};
    }
  }

  public WatchedFiles() {
    super(new Watched());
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

  private static final class Watched extends Raw {
    private void tell(Call call, Path path) throws IOException {
      Watcher watcher = WATCHERS.get(getConf().get(WATCHER, ""));
      if (watcher != null && !isChecksumFile(path)) {
        watcher.on(call, path.toUri().getPath());
      } else if (watcher != null && call == Call.WRITE) {
        watcher.onChecksumWrite();
      }
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
      tell(Call.READ, path);
      FSDataInputStream file = super.open(path, bufferSize);
      Runnable closed = opened(path);
      return new FSDataInputStream(file.getWrappedStream()) {
        @Override
        public void close() throws IOException {
          closed.run();
          super.close();
        }
      };
    }

    /** Returns what to call when the stream is closed. */
    private Runnable opened(Path path) {
      Watcher watcher = WATCHERS.get(getConf().get(WATCHER, ""));
      return watcher == null ? () -> {} : watcher.opened(path.toUri().getPath());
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
      OutputStream file = super.createOutputStreamWithMode(path, append, mode);
      Runnable closed = opened(path);
      return new FilterOutputStream(file) {
        private boolean begun;

        @Override
        public void close() throws IOException {
          closed.run();
          super.close();
        }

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
