package io.hudisql.core.snapshot;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.storage.WholeFileStorage;
import io.hudisql.table.storage.MetaFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.jspecify.annotations.Nullable;

/** Answers what Hudi asks while it opens a table from {@link MetaFiles}, without a request. */
final class ReplayedStorage extends WholeFileStorage {
  private final MetaFiles meta;
  private final String prefix;
  private final @Nullable Set<String> hidden;
  private final Set<StoragePath> opened = ConcurrentHashMap.newKeySet();

  /**
   * Storage for one opening of the table.
   *
   * @param hidden null to list the timeline afresh
   */
  ReplayedStorage(
      HoodieStorage real, String location, MetaFiles meta, @Nullable Set<String> hidden) {
    super(new StoragePath(location), real.getConf());
    this.meta = meta;
    this.prefix = new StoragePath(location) + "/";
    this.hidden = hidden;
  }

  /**
   * A client with its timeline loaded, which goes on with the real storage.
   *
   * @param inside "" for the table itself, or the way from there to its metadata table
   * @param hidden names of the timeline's files that do not count
   */
  static HoodieTableMetaClient open(
      HoodieStorage real, String location, String inside, MetaFiles meta, Set<String> hidden) {
    HoodieTableMetaClient table =
        HoodieTableMetaClient.builder()
            .setStorage(new ReplayedStorage(real, location, meta, hidden))
            .setBasePath(location + inside)
            .setLoadActiveTimelineOnLoad(true)
            .build();
    table.setStorage(real);
    return table;
  }

  /** Hudi reads a file again if it met it half written. */
  @Override
  public InputStream open(StoragePath path) throws IOException {
    String place = path.toString();
    return place.startsWith(prefix)
            && place.matches(".*/(hoodie\\.properties|index\\.json)")
            && opened.add(path)
        ? new ByteArrayInputStream(
            meta.read(Storage.fileSystem(this), place.substring(prefix.length())))
        : super.open(path);
  }

  @Override
  public List<StoragePathInfo> listDirectEntries(StoragePath folder) throws IOException {
    Set<String> ignored = hidden;
    if (ignored == null || !Storage.hadoopPath(folder).equals(meta.timelineFolder())) {
      return super.listDirectEntries(folder);
    }
    return meta.timeline().stream()
        .filter(file -> !ignored.contains(file.getPath().getName()))
        .map(HadoopFSUtils::convertToStoragePathInfo)
        .collect(Collectors.toList());
  }
}
