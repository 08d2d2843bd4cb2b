package io.hudisql.table.storage;

import io.hudisql.table.library.Libraries;
import io.hudisql.table.library.Swap;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.IOUtils;

/** What a table needs of Hadoop's file systems, whichever release of Hudi it is used with. */
public final class HadoopFiles {
  /** The schemes that Hudi knows to create and rename in one step. */
  private static final Pattern FILE_SYSTEMS = Pattern.compile("file|hdfs|viewfs|dfs|hopsfs");

  /** The remote stores among Hudi's that show a file from its first byte, and can rename it. */
  private static final Pattern SHOWS_PARTS =
      Pattern.compile("abfss?|wasbs?|adl|afs|alluxio|cfs|dbfs|gfs|igfs|jfs|maprfs|ofs");

  private static final int BUFFER_BYTES = 16 << 10;

  private HadoopFiles() {}

  public static boolean isLocal(FileSystem files) {
    return files instanceof LocalFileSystem || files instanceof RawLocalFileSystem;
  }

  /**
   * Anything but a disk or HDFS and its kin: requests are slow there, and a rename may be a copy.
   */
  public static boolean isObjectStore(FileSystem files) {
    return isObjectStore(files.getUri().getScheme());
  }

  public static boolean isObjectStore(String scheme) {
    return !FILE_SYSTEMS.matcher(scheme).matches();
  }

  /**
   * The content of a file that needs none. Some S3 servers drop the connection after an empty
   * upload, and the next request on it then waits to be retried.
   */
  public static byte[] blank() {
    return new byte[] {'\n'};
  }

  /** Whether a new file stays out of sight until it is whole. A store that nobody knows must. */
  public static boolean hidesParts(FileSystem files) {
    return isObjectStore(files) && !SHOWS_PARTS.matcher(files.getUri().getScheme()).matches();
  }

  /** Whether an upload can be begun and then given up, and nobody sees it meanwhile. */
  public static boolean canBeginUnseen(FileSystem files, Path path) throws IOException {
    return hidesParts(files) && Libraries.IN_USE.canAbort(files, path);
  }

  /** The place of a path that is relative to a folder, whatever characters it has. */
  public static Path child(Path folder, String relative) {
    return new Path(folder, new Path(null, null, relative));
  }

  public static byte[] require(FileSystem files, Path path) throws IOException {
    return read(files, path).orElseThrow(() -> new FileNotFoundException(path.toString()));
  }

  public static Optional<byte[]> read(FileSystem files, Path path) throws IOException {
    try (InputStream in = files.open(path)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      IOUtils.copyBytes(in, bytes, BUFFER_BYTES, false);
      return Optional.of(bytes.toByteArray());
    } catch (FileNotFoundException missing) {
      return Optional.empty();
    }
  }

  /** The entries of a folder; none if it is missing. */
  public static List<FileStatus> list(FileSystem files, Path folder) throws IOException {
    try {
      return Arrays.asList(files.listStatus(folder));
    } catch (FileNotFoundException missing) {
      return Collections.emptyList();
    }
  }

  /** As {@link #put}, but through the {@link Fence} of a table that this process holds. */
  public static void publish(FileSystem files, Path path, byte[] content) throws IOException {
    Optional<Fence> fence = Fence.around(path).filter(held -> held.decides(path));
    if (fence.isPresent()) {
      fence.get().put(path, content);
    } else {
      put(files, path, content);
    }
  }

  /**
   * Creates or replaces a file, which appears whole. Hudi's own method for this publishes a
   * half-written file when the disk fills, and stays silent when its rename fails.
   */
  public static void put(FileSystem files, Path path, byte[] content) throws IOException {
    if (hidesParts(files)) {
      upload(SmallUploads.begin(files, path), content);
      return;
    }
    Path draft = draftOf(path);
    try {
      try (OutputStream out = files.create(draft, true)) {
        out.write(content);
      } catch (IOException | FSError failure) {
        throw new NotStored(failure);
      }
      if (files.rename(draft, path)) {
        return;
      }
      if (Arrays.equals(read(files, path).orElse(null), content)) {
        files.delete(draft, false);
      } else if (!files.delete(path, false) || !files.rename(draft, path)) {
        throw new IOException("Could not rename " + draft + " to " + path);
      }
    } catch (IOException | RuntimeException | FSError failure) {
      try {
        files.delete(draft, false);
      } catch (IOException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
  }

  public static Path draftOf(Path path) {
    return new Path(path.getParent(), "." + UUID.randomUUID() + ".draft");
  }

  /** Closing uploads whatever was written, so a stream that has failed is left open. */
  public static void upload(OutputStream out, byte[] content) throws IOException {
    out.write(content);
    out.close();
  }

  /** All files beneath a folder. Its folders are added to {@code folders}, deepest first. */
  public static List<Path> walk(FileSystem files, Path folder, List<Path> folders)
      throws IOException {
    List<Path> found = new ArrayList<>();
    for (FileStatus entry : list(files, folder)) {
      if (entry.isDirectory()) {
        found.addAll(walk(files, entry.getPath(), folders));
      } else {
        found.add(entry.getPath());
      }
    }
    folders.add(folder);
    return found;
  }

  /** Leaves a folder that has something in it. */
  public static void deleteIfEmpty(FileSystem files, Path folder) throws IOException {
    try {
      files.delete(folder, false);
    } catch (IOException failure) {
      if (list(files, folder).isEmpty()) {
        throw failure;
      }
    }
  }

  /** For a store that takes any upload. */
  public static Swap unfencedSwap(FileSystem files, Path path, byte[] content) {
    return () -> {
      put(files, path, content);
      return true;
    };
  }
}
