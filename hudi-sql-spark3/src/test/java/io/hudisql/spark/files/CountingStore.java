package io.hudisql.spark.files;

import io.hudisql.table.storage.SmallObjects;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.FutureDataInputStreamBuilder;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.impl.FutureDataInputStreamBuilderImpl;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.spark.sql.SparkSession;

/**
 * The local disk as an object store, at {@code oss://NAME/local/path}. It notes the requests that
 * S3A would make for data files.
 */
public final class CountingStore extends FilterFileSystem {
  private static final Map<String, Log> LOGS = new ConcurrentHashMap<>();

  private Log log;

  /** What was asked of one store. */
  static final class Log {
    private final String name = "store" + UUID.randomUUID();
    private final List<String> requests = Collections.synchronizedList(new ArrayList<>());
    private final Set<Path> written = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytesRead = new AtomicLong();
    private volatile CountDownLatch company = new CountDownLatch(0);
    private volatile String heldMethod = "";
    private volatile Predicate<String> fails = request -> false;

    Log(SparkSession session) {
      LOGS.put(name, this);
      session.conf().set("fs.oss.impl", CountingStore.class.getName());
      session
          .sparkContext()
          .hadoopConfiguration()
          .set("fs.oss.impl", CountingStore.class.getName());
    }

    String locationOf(java.nio.file.Path folder) {
      return "oss://" + name + folder;
    }

    /** How many requests of each method the action makes, with no file's content in memory. */
    Map<String, Long> during(Runnable action) {
      forgetContents();
      return duringWarm(action);
    }

    void forgetContents() {
      written.forEach(path -> SmallObjects.forget(path, new File(path.toUri().getPath()).length()));
    }

    Map<String, Long> duringWarm(Runnable action) {
      requests.clear();
      bytesRead.set(0);
      action.run();
      return List.copyOf(requests).stream()
          .collect(Collectors.groupingBy(method -> method, Collectors.counting()));
    }

    long bytesRead() {
      return bytesRead.get();
    }

    /** Holds the next requests of this method until so many are on their way at once. */
    void expectTogether(String method, int count) {
      company = new CountDownLatch(count);
      heldMethod = method;
    }

    void fail(Predicate<String> methods) {
      fails = methods;
    }

    private void note(String method, Path path) throws IOException {
      if (!isData(path)) {
        return;
      }
      requests.add(method);
      if (fails.test(method)) {
        throw new IOException("Injected failure");
      }
      try {
        if (method.equals(heldMethod)) {
          company.countDown();
          if (!company.await(1, TimeUnit.MINUTES)) {
            throw new IOException("Requests come one after another");
          }
        }
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
    }
  }

  private static boolean isData(Path path) {
    return !path.toString().contains("/.hoodie/")
        && path.getName().matches(".*(\\.parquet|\\.log\\..*)");
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    URI root = URI.create("oss://" + name.getAuthority());
    log = LOGS.get(name.getAuthority());
    fs = new Disk(root);
    super.initialize(root, conf);
  }

  @Override
  public String getScheme() {
    return "oss";
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    log.note("HEAD", path);
    return super.getFileStatus(path);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    log.note("HEAD", path);
    return get(path);
  }

  @Override
  public FutureDataInputStreamBuilder openFile(Path path) {
    return new FutureDataInputStreamBuilderImpl(this, path) {
      @Override
      public CompletableFuture<FSDataInputStream> build() throws IOException {
        if (getOptions().get("fs.option.openfile.length") == null) {
          log.note("HEAD", path);
        }
        return CompletableFuture.completedFuture(get(path));
      }
    };
  }

  private FSDataInputStream get(Path path) throws IOException {
    log.note("GET", path);
    return new FSDataInputStream(fs.open(path).getWrappedStream()) {
      private long start;

      @Override
      public void seek(long position) throws IOException {
        super.seek(position);
        start = position;
      }

      @Override
      public void close() throws IOException {
        if (isData(path)) {
          log.bytesRead.addAndGet(getPos() - start);
        }
        super.close();
      }
    };
  }

  @Override
  @SuppressWarnings("rawtypes") // As Hadoop declares it.
  public FSDataOutputStreamBuilder createFile(Path path) {
    return createDataOutputStreamBuilder(this, path).create().overwrite(true);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      EnumSet<CreateFlag> flags,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress,
      Options.ChecksumOpt checksum)
      throws IOException {
    return create(
        path,
        permission,
        flags.contains(CreateFlag.OVERWRITE),
        bufferSize,
        replication,
        blockSize,
        progress);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    if (!overwrite) {
      log.note("HEAD", path);
    }
    log.note("PUT", path);
    log.written.add(path);
    return super.create(path, permission, overwrite, bufferSize, replication, blockSize, progress);
  }

  private static final class Disk extends RawLocalFileSystem {
    private final URI root;

    Disk(URI root) {
      this.root = root;
    }

    /** The superclass asks before this one is constructed. */
    @Override
    public URI getUri() {
      return root == null ? super.getUri() : root;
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

    /** Hadoop would start a process for each file. */
    @Override
    public void setPermission(Path path, FsPermission permission) {}
  }
}
