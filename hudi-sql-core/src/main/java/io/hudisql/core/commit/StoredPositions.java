package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.StoredSettings;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has read each of its sources, by the source's name. Each of our commits repeats
 * them all, so they change in one step with the rows.
 */
public final class StoredPositions {
  private static final String PREFIX = "hudi-sql.carried.";

  /** Marks a table that has ever had a position. Only then is the archive worth a search. */
  private static final String IN_USE = "in-use";

  private final Snapshot snapshot;
  private final Set<String> namesRead = new HashSet<>();
  private @Nullable Map<String, String> stored;
  private @Nullable Map<String, String> current;

  public StoredPositions(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /** For what is too large to repeat in each commit. */
  public static StoragePath folder(HoodieTableMetaClient table) {
    return new StoragePath(table.getMetaPath(), StoredSettings.FOLDER + "/positions");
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

  public Map<String, String> all() throws IOException {
    return Collections.unmodifiableMap(current());
  }

  /** The commit then fails if another has moved this position meanwhile. */
  public Optional<String> get(String name) throws IOException {
    namesRead.add(name);
    return Optional.ofNullable(current().get(name));
  }

  public void put(String name, String position) throws IOException {
    namesRead.add(name);
    current().put(name, position);
  }

  public void remove(String name) throws IOException {
    namesRead.add(name);
    current().remove(name);
  }

  public void replaceAll(Map<String, String> positions) throws IOException {
    namesRead.addAll(current().keySet());
    namesRead.addAll(positions.keySet());
    current = new TreeMap<>(positions);
  }

  public boolean haveChanged() {
    return !Objects.equals(stored, current);
  }

  /** Adds the positions to the metadata of the commit that began at {@code time}. */
  void applyTo(Map<String, String> metadata, Snapshot now, String time) throws IOException {
    Map<String, String> positions = read(now);
    for (String name : namesRead) {
      if (!Objects.equals(positions.get(name), Objects.requireNonNull(stored).get(name))) {
        throw new LostRace("another statement read from " + name + " meanwhile");
      }
      positions.compute(name, (unused, old) -> Objects.requireNonNull(current).get(name));
    }

    if (haveChanged()) {
      // Archiving goes by when commits began, so that must be the order of positions too.
      if (!now.commits().findInstantsAfter(time).empty()) {
        throw new LostRace("another commit overtook its change of positions");
      }
      if (!isInUse(now.metaClient())) {
        Storage.publish(now.metaClient().getStorage(), marker(now.metaClient()), new byte[0]);
      }
    }
    positions.forEach((name, position) -> metadata.put(PREFIX + name, position));
  }

  private Map<String, String> current() throws IOException {
    if (current == null) {
      stored = read(snapshot);
      current = new TreeMap<>(stored);
    }
    return current;
  }

  /** Those of our newest commit, which other writers' commits may have pushed into the archive. */
  private static Map<String, String> read(Snapshot snapshot) throws IOException {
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
    return ours.map(StoredPositions::in).orElseGet(TreeMap::new);
  }

  private static Optional<HoodieCommitMetadata> newestOfOurs(
      HoodieTableMetaClient table, HoodieTimeline commits) {
    return commits
        .getReverseOrderedInstants()
        .map(instant -> Commits.read(table, instant))
        .filter(commit -> commit.getMetadata(Commits.OPERATION) != null)
        .findFirst();
  }

  private static boolean isInUse(HoodieTableMetaClient table) throws IOException {
    return table.getStorage().exists(marker(table));
  }

  private static StoragePath marker(HoodieTableMetaClient table) {
    return new StoragePath(folder(table), IN_USE);
  }
}
