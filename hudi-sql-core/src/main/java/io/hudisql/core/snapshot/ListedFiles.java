package io.hudisql.core.snapshot;

import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.metadata.FileSystemBackedTableMetadata;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * The files of a table without a metadata table. Its folders give their names, but a file that is
 * cut or gone must be noticed, so what the commits on the timeline recorded counts for more.
 */
final class ListedFiles extends FileSystemBackedTableMetadata {
  private static final long serialVersionUID = 1L;

  private final transient HoodieTableMetaClient table;
  private final transient HoodieTimeline commits;

  ListedFiles(HoodieEngineContext context, HoodieTableMetaClient table, HoodieTimeline commits) {
    super(context, table.getTableConfig(), table.getStorage(), table.getBasePath().toString());
    this.table = table;
    this.commits = commits;
  }

  @Override
  public List<String> getAllPartitionPaths() throws IOException {
    Set<String> partitions = new TreeSet<>(super.getAllPartitionPaths());
    recorded().forEach(file -> partitions.add(file.getPartitionPath()));
    return new ArrayList<>(partitions);
  }

  @Override
  public Map<String, List<StoragePathInfo>> getAllFilesInPartitions(Collection<String> folders)
      throws IOException {
    Map<StoragePath, Map<StoragePath, StoragePathInfo>> byFolder = new ConcurrentHashMap<>();
    Requests.forEach(
        folders,
        folder -> {
          Map<StoragePath, StoragePathInfo> files = new HashMap<>();
          getAllFilesInPartition(new StoragePath(folder))
              .forEach(file -> files.put(file.getPath(), file));
          byFolder.put(new StoragePath(folder), files);
        });
    for (HoodieWriteStat stat : recorded()) {
      StoragePath path = new StoragePath(table.getBasePath(), stat.getPath());
      Map<StoragePath, StoragePathInfo> files = byFolder.get(path.getParent());
      if (files != null) {
        // Before version 8, later writers may append to a log.
        files.merge(
            path,
            new StoragePathInfo(path, stat.getFileSizeInBytes(), false, (short) 1, 0, 0),
            (listed, written) -> listed.getLength() < written.getLength() ? written : listed);
      }
    }
    Map<String, List<StoragePathInfo>> all = new HashMap<>();
    for (String folder : folders) {
      all.put(
          folder,
          new ArrayList<>(Objects.requireNonNull(byFolder.get(new StoragePath(folder))).values()));
    }
    return all;
  }

  /** The files of groups that no commit has replaced. */
  private List<HoodieWriteStat> recorded() throws IOException {
    List<HoodieWriteStat> files = new ArrayList<>();
    for (HoodieCommitMetadata commit :
        Requests.map(commits.getInstants(), instant -> Commits.read(table, instant))) {
      Map<String, List<String>> replaced = CommitContents.replacedGroups(commit);
      files.removeIf(
          file ->
              replaced
                  .getOrDefault(file.getPartitionPath(), Collections.emptyList())
                  .contains(file.getFileId()));
      commit.getWriteStats().stream()
          .filter(file -> file.getPath() != null && file.getFileSizeInBytes() > 0)
          .forEach(files::add);
    }
    return files;
  }
}
