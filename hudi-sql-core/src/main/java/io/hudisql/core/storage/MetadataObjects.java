package io.hudisql.core.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Requests;
import io.hudisql.table.storage.SmallObjects;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * The small files of a metadata table on an object store. Hudi lists an index and then opens each
 * of its logs twice, one after another. Here the first to be opened brings all the others.
 */
final class MetadataObjects {
  private static final int MOST_AT_ONCE = 64;
  private static final Pattern INDEX = Pattern.compile(".*/\\.hoodie/metadata/[^./][^/]*");
  private static final Pattern INSTANT = Pattern.compile("_(\\d{17,20})\\.(log|hfile)");

  private static final Cache<StoragePath, List<StoragePathInfo>> LISTED =
      Caffeine.newBuilder()
          .maximumWeight(100_000)
          .weigher((StoragePath index, List<StoragePathInfo> files) -> 1 + files.size())
          .build();

  private static final Map<StoragePath, CompletableFuture<Boolean>> LAST_TURNS =
      new ConcurrentHashMap<>();

  private MetadataObjects() {}

  static void noteListing(StoragePath folder, List<StoragePathInfo> files) {
    if (INDEX.matcher(folder.toString()).matches()) {
      LISTED.put(folder, new ArrayList<>(files));
    }
  }

  static void forgetListing(StoragePath changed) {
    LISTED.invalidate(changed.getParent());
  }

  /** Nothing for a file that is large, or is not in the latest listing of an index. */
  static Optional<byte[]> read(FileSystem files, StoragePath path) throws IOException {
    List<StoragePathInfo> index = LISTED.getIfPresent(path.getParent());
    Optional<StoragePathInfo> wanted =
        index == null
            ? Optional.empty()
            : index.stream().filter(file -> file.getPath().equals(path) && isSmall(file)).findAny();
    if (index == null || !wanted.isPresent()) {
      return Optional.empty();
    }
    if (!find(wanted.get()).isPresent()) {
      fetchInTurn(files, wanted.get(), index);
    }
    return find(wanted.get());
  }

  /**
   * Hudi reads an index's file groups in several threads, and each would fetch them all. Those of
   * the common pool must wait on a future: S3A needs that pool, which then adds a thread.
   */
  private static void fetchInTurn(
      FileSystem files, StoragePathInfo wanted, List<StoragePathInfo> index) throws IOException {
    StoragePath folder = wanted.getPath().getParent();
    CompletableFuture<Boolean> turn = new CompletableFuture<>();
    try {
      Optional.ofNullable(LAST_TURNS.put(folder, turn)).ifPresent(CompletableFuture::join);
      Requests.forEach(missing(wanted, index), file -> fetch(files, file));
    } finally {
      turn.complete(true);
      LAST_TURNS.remove(folder, turn);
    }
  }

  private static List<StoragePathInfo> missing(StoragePathInfo first, List<StoragePathInfo> index) {
    return Stream.concat(Stream.of(first), latestSlices(index))
        .distinct()
        .filter(file -> isSmall(file) && !find(file).isPresent())
        .limit(MOST_AT_ONCE)
        .collect(Collectors.toList());
  }

  private static Stream<StoragePathInfo> latestSlices(List<StoragePathInfo> index) {
    String compacted =
        index.stream()
            .filter(file -> file.getPath().getName().endsWith(".hfile"))
            .map(MetadataObjects::instant)
            .max(String::compareTo)
            .orElse("0");
    return index.stream().filter(file -> instant(file).compareTo(compacted) >= 0);
  }

  private static String instant(StoragePathInfo file) {
    Matcher instant = INSTANT.matcher(file.getPath().getName());
    return instant.find() ? instant.group(1) : "";
  }

  private static boolean isSmall(StoragePathInfo file) {
    return !instant(file).isEmpty() && SmallObjects.takes(file.getLength());
  }

  private static Optional<byte[]> find(StoragePathInfo file) {
    return SmallObjects.find(Storage.hadoopPath(file.getPath()), version(file));
  }

  /** A compaction that is run again writes the same names. */
  private static long version(StoragePathInfo file) {
    return file.getModificationTime() * SmallObjects.LARGEST_BYTES + file.getLength();
  }

  private static void fetch(FileSystem files, StoragePathInfo file) throws IOException {
    Path path = Storage.hadoopPath(file.getPath());
    HadoopFiles.read(files, path)
        .filter(content -> content.length == file.getLength())
        .ifPresent(content -> SmallObjects.keep(path, version(file), content));
  }
}
