package io.hudisql.table.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the code that runs while this process holds a table, Hudi's included, and the
 * table's files. A holder that has been passed over gets no further than its next change, so to the
 * others it is as if it had died.
 */
public abstract class Fence implements AutoCloseable {
  private static final Map<String, Fence> BY_FOLDER = new ConcurrentHashMap<>();

  /** The files that say what the table is: timelines, properties, settings and column history. */
  private static final Pattern DECIDED =
      Pattern.compile(
          "\\.hoodie/((metadata/\\.hoodie/)?((timeline/)?\\d[^/]*|hoodie\\.properties[^/]*"
              + "|timeline/history/(manifest_\\d+|_version_))"
              + "|\\.index_defs/[^/]+|\\.schema/[^/]+|hudi-sql/settings-[^/]+)");

  private static final Pattern SCRATCH =
      Pattern.compile("\\.hoodie/(metadata/\\.hoodie/)?\\.(temp|heartbeat)(/.*)?");

  private final String prefix;
  private volatile @Nullable Map<Path, byte[]> properties;

  protected Fence(Path table) {
    prefix = table + "/";
  }

  /** Has the file decided in the commit log, so that it is in place before anyone goes on. */
  protected abstract void decide(String relativePath, byte[] content) throws IOException;

  /** Fails if another writer has taken over. */
  public abstract void confirm() throws IOException;

  public final void raise() {
    BY_FOLDER.put(prefix, this);
  }

  @Override
  public final void close() {
    BY_FOLDER.remove(prefix, this);
  }

  public final boolean isUp() {
    return BY_FOLDER.containsValue(this);
  }

  public static Optional<Fence> around(Path path) {
    String place = path + "/";
    return BY_FOLDER.values().stream()
        .filter(fence -> place.startsWith(fence.prefix))
        .max(Comparator.comparing(fence -> fence.prefix));
  }

  private String relative(Path path) {
    String place = path.toString();
    return place.substring(Math.min(prefix.length(), place.length()));
  }

  public final boolean decides(Path path) {
    return DECIDED.matcher(relative(path)).matches();
  }

  /** Data files need no guard: their names are used once, and deleting one follows a plan. */
  public final boolean guards(Path path) {
    return relative(path).startsWith(".hoodie/") && !isScratch(path);
  }

  public final boolean isScratch(Path path) {
    return SCRATCH.matcher(relative(path)).matches();
  }

  public final void put(Path path, byte[] content) throws IOException {
    try {
      decide(relative(path), content);
    } finally {
      Optional.ofNullable(properties).ifPresent(known -> known.remove(path));
    }
  }

  /** For work that changes them only through this fence. Hudi reads them anew at every turn. */
  public final void rememberProperties(boolean remembers) {
    properties = remembers ? new ConcurrentHashMap<>() : null;
  }

  /** Nothing unless the file is one that is remembered, and is there. */
  public final Optional<byte[]> readProperties(FileSystem files, Path path) throws IOException {
    Map<Path, byte[]> known = properties;
    if (known == null
        || !path.getName().matches("hoodie\\.properties|index\\.json")
        || !decides(path)) {
      return Optional.empty();
    }
    // As deciding is, so that no write comes between the read and its being remembered.
    synchronized (this) {
      if (!known.containsKey(path)) {
        HadoopFiles.read(files, path).ifPresent(content -> known.put(path, content));
      }
      return Optional.ofNullable(known.get(path));
    }
  }

  /** Deletes only what was there during the hold, however late the deletes arrive. */
  public final boolean deleteFolder(FileSystem files, Path folder) throws IOException {
    boolean existed = files.exists(folder);
    List<Path> folders = new ArrayList<>();
    List<Path> found = HadoopFiles.walk(files, folder, folders);
    confirm();
    Requests.forEach(found, file -> files.delete(file, false));
    for (Path emptied : folders) {
      HadoopFiles.deleteIfEmpty(files, emptied);
    }
    return existed;
  }
}
