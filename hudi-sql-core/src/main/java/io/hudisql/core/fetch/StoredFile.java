package io.hudisql.core.fetch;

import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.SmallObjects;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file that a commit wrote. It is first touched when it is read, and then held to the length that
 * the commit recorded. Only its streams need closing. One thread uses it.
 */
public final class StoredFile {
  /** Up to this size, one request for the whole is quicker than two or three for parts. */
  static final long SMALL_OBJECT_BYTES = 4 << 20;

  /** Up to this size, reading the whole is quicker than opening it twice. */
  private static final long SMALL_DISK_FILE_BYTES = 128 << 10;

  private final FileSystem files;
  private final Path path;
  private final long length;
  private final boolean mayStayInMemory;
  private final @Nullable RemoteObject remote;
  private boolean lengthChecked;
  private @Nullable Piece content;

  public StoredFile(FileSystem files, Path path, long length) {
    this(files, path, length, true);
  }

  StoredFile(FileSystem files, Path path, long length, boolean mayStayInMemory) {
    this.files = files;
    this.path = path;
    this.length = length;
    this.mayStayInMemory = mayStayInMemory;
    remote =
        HadoopFiles.isObjectStore(files)
            ? new RemoteObject(this, mayStayInMemory && length <= SMALL_OBJECT_BYTES)
            : null;
  }

  public FileSystem files() {
    return files;
  }

  public Path path() {
    return path;
  }

  public long length() {
    return length;
  }

  /**
   * Whether Hadoop keeps checksums beside it, so that checking its pages too would gain nothing.
   */
  public boolean isVerifiedByHadoop() {
    return files instanceof LocalFileSystem
        && ((LocalFileSystem) files)
            .pathToFile(((LocalFileSystem) files).getChecksumFile(path))
            .exists();
  }

  /** Says that all its bytes will be read, so that {@link #fetchAhead} takes more of them. */
  void expectWholeRead() {
    if (remote != null) {
      remote.expectWholeRead();
    }
  }

  /** The memory that {@link #fetchAhead} takes. */
  long bytesAhead() {
    return remote == null ? 0 : remote.bytesAhead();
  }

  /** On an object store, starts to fetch a small file, or the end of a large one. */
  public void fetchAhead() throws IOException {
    if (remote != null) {
      remote.fetchAhead();
    }
  }

  /** On an object store, this fetches what a reader needs first. */
  public void checkLength() {
    try {
      if (!hasRecordedLength()) {
        throw wrongLength();
      }
    } catch (IOException failure) {
      throw Damage.inStorage(path, failure);
    }
  }

  /** Checks the length where that takes no further request. Elsewhere, reading notices a cut. */
  void checkLengthIfFree() {
    if (remote == null || remote.hasAskedForTail()) {
      checkLength();
    }
  }

  /** This file with whatever was appended to it, as logs allow before table version 8. */
  public StoredFile withAppends() {
    try {
      return hasRecordedLength()
          ? this
          : new StoredFile(files, path, Math.max(length, presentLength()), mayStayInMemory);
    } catch (IOException failure) {
      throw Damage.inStorage(path, failure);
    }
  }

  private boolean hasRecordedLength() throws IOException {
    if (!lengthChecked) {
      lengthChecked = remote == null ? presentLength() == length : remote.tail().isPresent();
    }
    return lengthChecked;
  }

  long presentLength() throws IOException {
    return files.getFileStatus(path).getLen();
  }

  /** The error for a file that ended elsewhere than it should. */
  RuntimeException wrongLength() throws IOException {
    long present = presentLength();
    return present == length
        ? Damage.inStorage(path, new EOFException("The transfer ended early"))
        : damaged("it has " + present + " bytes, but its commit recorded " + length);
  }

  public HudiSqlException damaged(String what) {
    // Once it is put right, it must be read anew.
    SmallObjects.forget(path, length);
    return Damage.of(path, what);
  }

  /** The error for a failure that arose while this file was decoded. */
  public RuntimeException explain(Exception failure) {
    SmallObjects.forget(path, length);
    return Damage.inContent(path, failure);
  }

  public FSDataInputStream open() {
    return open(new ByteRange(0, length), ReadPlan.NONE);
  }

  /** The plan counts from the start of the file, and the stream from the start of the range. */
  FSDataInputStream open(ByteRange range, ReadPlan plan) {
    checkLengthIfFree();
    ByteSource source;
    if (remote != null) {
      source = new RemoteBytes(remote, plan);
    } else if (mayStayInMemory && length <= SMALL_DISK_FILE_BYTES) {
      source = (position, target, offset, count) -> content().copy(position, target, offset, count);
    } else {
      source = new DiskBytes(this);
    }
    return new FSDataInputStream(new RangeStream(this, source, range));
  }

  private Piece content() throws IOException {
    if (content == null) {
      byte[] bytes = new byte[(int) length];
      try (DiskBytes disk = new DiskBytes(this)) {
        for (int filled = 0; filled < bytes.length; ) {
          filled += disk.read(filled, bytes, filled, bytes.length - filled);
        }
      }
      content = new Piece(new ByteRange(0, length), bytes);
    }
    return content;
  }
}
