package io.hudisql.core.write;

import io.hudisql.core.storage.Storage;
import io.hudisql.table.library.Libraries;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.SmallObjects;
import io.hudisql.table.storage.SmallUploads;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import org.apache.commons.io.output.ByteArrayOutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a file being written, counted so that nobody need ask for its length. On an object
 * store a small one waits in memory, and is created only once it is whole.
 */
final class NewFile extends PositionOutputStream {
  private static final int MOST_WAITING_BYTES = 16 << 20;

  /** Hudi's choice, with which HDFS keeps a log in one block. */
  private static final long LOG_BLOCK_BYTES = 512L << 20;

  private final FileSystem files;
  private final Path path;
  private final boolean isLog;
  private final boolean remote;
  private final Step beforeCreation;
  private final @Nullable Uploads uploads;
  private @Nullable ByteArrayOutputStream waiting = new ByteArrayOutputStream();
  private @Nullable FSDataOutputStream out;
  private long length;

  /**
   * @param uploads completes it on an object store; without any, {@link #close} does
   */
  NewFile(HoodieStorage storage, StoragePath path, Step beforeCreation, @Nullable Uploads uploads) {
    this.beforeCreation = beforeCreation;
    this.files = Storage.fileSystem(storage);
    this.path = Storage.hadoopPath(path);
    this.isLog = !path.getName().endsWith(".parquet");
    this.remote = HadoopFiles.isObjectStore(files);
    this.uploads = uploads;
  }

  String name() {
    return path.getName();
  }

  StoragePath path() {
    return new StoragePath(path.toUri());
  }

  @Override
  public long getPos() {
    return length;
  }

  @Override
  public void write(int value) throws IOException {
    sinkFor(1).write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    sinkFor(count).write(bytes, offset, count);
  }

  private OutputStream sinkFor(int count) throws IOException {
    ByteArrayOutputStream held = waiting;
    if (held == null && out == null) {
      throw new IOException(path + " is closed");
    }
    length += count;
    if (held != null) {
      if (remote && length <= MOST_WAITING_BYTES) {
        return held;
      }
      waiting = null;
      out = create();
      held.writeTo(out);
    }
    return Objects.requireNonNull(out);
  }

  /** No other file has its name, so an object store need not look for one. */
  private FSDataOutputStream create() throws IOException {
    beforeCreation.run();
    if (remote) {
      return Libraries.IN_USE.beginUpload(files, path);
    }
    return files.create(
        path,
        false,
        files.getConf().getInt("io.file.buffer.size", 4096),
        files.getDefaultReplication(path),
        isLog ? LOG_BLOCK_BYTES : files.getDefaultBlockSize(path));
  }

  /** A file without bytes is never created. */
  @Override
  public void close() throws IOException {
    ByteArrayOutputStream held = waiting;
    FSDataOutputStream open = out;
    waiting = null;
    out = null;
    if (open != null) {
      complete(SmallUploads.LARGEST_BYTES, () -> end(open));
    } else if (held != null && length > 0) {
      complete(length, () -> upload(held));
    }
  }

  private void complete(long memory, Step ending) throws IOException {
    if (remote && uploads != null) {
      uploads.start(memory, ending);
    } else {
      ending.run();
    }
  }

  private void end(FSDataOutputStream open) throws IOException {
    try (FSDataOutputStream closing = open) {
      if (isLog && !remote) {
        closing.flush();
        closing.hsync();
      }
    }
  }

  /** Where an upload shows only at its end, it can begin while the marker is on its way. */
  private void upload(ByteArrayOutputStream content) throws IOException {
    boolean early = length < SmallUploads.LARGEST_BYTES && HadoopFiles.canBeginUnseen(files, path);
    FSDataOutputStream created = early ? SmallUploads.begin(files, path) : create();
    try {
      beforeCreation.run();
    } catch (IOException | RuntimeException unmarked) {
      Libraries.IN_USE.abort(created);
      throw unmarked;
    }
    try (OutputStream closing = created) {
      content.writeTo(closing);
    }
    if (SmallObjects.takes(length)) {
      SmallObjects.keep(path, length, content.toByteArray());
    }
  }
}
