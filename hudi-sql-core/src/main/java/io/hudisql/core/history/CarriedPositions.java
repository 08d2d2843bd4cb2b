package io.hudisql.core.history;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.storage.Storage;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.io.util.FileIOUtils;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** The positions in its sources that each of a table's commits repeats, by the source's name. */
public final class CarriedPositions {
  private static final String FOLDER = StoredSettings.FOLDER + "/positions";
  private static final String PREFIX = "hudi-sql.carried.";

  /** Marks a table that has ever had a position. Only then is the archive worth a search. */
  private static final String IN_USE = "in-use";

  private CarriedPositions() {}

  /** For what is too large to repeat in each commit. */
  public static StoragePath folder(HoodieTableMetaClient table) {
    return new StoragePath(table.getMetaPath(), FOLDER);
  }

  /** Gives a table the lists of files and rows that another's positions name. */
  public static void copyLists(Snapshot from, Snapshot to) throws IOException {
    HoodieStorage source = from.metaClient().getStorage();
    HoodieStorage target = to.metaClient().getStorage();
    Requests.forEach(
        Storage.list(source, folder(from.metaClient())),
        list -> {
          StoragePath copy = new StoragePath(folder(to.metaClient()), list.getPath().getName());
          if (!target.exists(copy)) {
            try (InputStream content = source.open(list.getPath())) {
              Storage.publish(target, copy, FileIOUtils.readAsByteArray(content));
            }
          }
        });
  }

  /** The positions that one commit holds. */
  public static Map<String, String> in(HoodieCommitMetadata commit) {
    Map<String, String> positions = new TreeMap<>();
    commit
        .getExtraMetadata()
        .forEach(
            (key, value) -> {
              if (key.startsWith(PREFIX)) {
                positions.put(key.substring(PREFIX.length()), value);
              }
            });
    return positions;
  }

  public static void addTo(Map<String, String> metadata, Map<String, String> positions) {
    positions.forEach((name, position) -> metadata.put(PREFIX + name, position));
  }

  /** Tells with one request of most tables that they have none. */
  public static boolean mayBeIn(TableHandle table) throws IOException {
    return table.files().exists(new Path(table.metaFolder(), FOLDER + "/" + IN_USE));
  }

  /** Comes before the first commit that has a position. */
  public static void markInUse(HoodieTableMetaClient table) throws IOException {
    if (!isInUse(table)) {
      Storage.publish(table.getStorage(), marker(table), new byte[0]);
    }
  }

  public static Map<String, String> of(Snapshot snapshot) throws IOException {
    return carrier(snapshot).map(CarriedPositions::in).orElseGet(TreeMap::new);
  }

  /** Our newest commit, which other writers' commits may have pushed into the archive. */
  public static Optional<HoodieCommitMetadata> carrier(Snapshot snapshot) throws IOException {
    HoodieTableMetaClient table = snapshot.metaClient();
    Optional<HoodieCommitMetadata> ours = newestOfOurs(table, snapshot.commits());
    if (!ours.isPresent() && !snapshot.commits().empty() && isInUse(table)) {
      ours =
          newestOfOurs(
              table,
              table
                  .getArchivedTimeline()
                  .getCommitsTimeline()
                  .filterCompletedInstants()
                  .findInstantsBefore(snapshot.commits().lastInstant().get().requestedTime()));
    }
    return ours;
  }

  private static Optional<HoodieCommitMetadata> newestOfOurs(
      HoodieTableMetaClient table, HoodieTimeline commits) {
    return commits
        .getReverseOrderedInstants()
        .map(instant -> Commits.read(table, instant))
        .filter(commit -> commit.getMetadata(CommitContents.OPERATION) != null)
        .findFirst();
  }

  private static boolean isInUse(HoodieTableMetaClient table) throws IOException {
    return table.getStorage().exists(marker(table));
  }

  private static StoragePath marker(HoodieTableMetaClient table) {
    return new StoragePath(folder(table), IN_USE);
  }
}
