package io.hudisql.spark.writers;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.sql.SparkSession;

/**
 * The local disk as an object store, at {@code obs://BUCKET/local/path}: a file shows only once it
 * is whole. The product takes one folder in two buckets for two tables, as two processes would.
 */
public final class WatchedStore extends RawLocalFileSystem {
  private static final Map<String, Watcher> WATCHERS = new ConcurrentHashMap<>();
  private static final java.nio.file.Path UPLOADS = java.nio.file.Path.of("target", "uploads");

  private URI root;

  /** Hears of each LIST, PUT and DELETE before it takes effect, and may wait or throw. */
  interface Watcher {
    void on(String method, String path) throws IOException;
  }

  /** The folder's address in a new bucket. */
  static String locate(SparkSession session, java.nio.file.Path folder, Watcher watcher) {
    String bucket = "bucket" + UUID.randomUUID();
    WATCHERS.put(bucket, watcher);
    session.sparkContext().hadoopConfiguration().set("fs.obs.impl", WatchedStore.class.getName());
    return "obs://" + bucket + folder;
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    root = URI.create("obs://" + name.getAuthority());
    super.initialize(root, conf);
  }

  /** The superclass asks before this one is constructed. */
  @Override
  public URI getUri() {
    return root == null ? super.getUri() : root;
  }

  @Override
  public String getScheme() {
    return "obs";
  }

  private void tell(String method, Path path) throws IOException {
    WATCHERS.get(root.getAuthority()).on(method, path.toUri().getPath());
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus status = super.getFileStatus(path);
    return new FileStatus(
        status.getLen(),
        status.isDirectory(),
        1,
        0,
        status.getModificationTime(),
        status.getPath());
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    tell("LIST", path);
    return super.listStatus(path);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    tell("DELETE", path);
    return super.delete(path, recursive);
  }

  @Override
  protected OutputStream createOutputStreamWithMode(Path path, boolean append, FsPermission mode) {
    return new ByteArrayOutputStream() {
      private boolean closed;

      @Override
      public void close() throws IOException {
        if (!closed) {
          closed = true;
          tell("PUT", path);
          java.nio.file.Path target = pathToFile(path).toPath();
          Files.createDirectories(target.getParent());
          Files.move(
              Files.write(
                  Files.createDirectories(UPLOADS).resolve(UUID.randomUUID().toString()),
                  toByteArray()),
              target,
              StandardCopyOption.ATOMIC_MOVE);
        }
      }
    };
  }

  /** Hadoop would start a process for each file. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
