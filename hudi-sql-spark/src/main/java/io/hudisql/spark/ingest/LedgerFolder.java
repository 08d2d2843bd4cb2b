package io.hudisql.spark.ingest;

import com.fasterxml.jackson.core.type.TypeReference;
import io.hudisql.core.history.CarriedPositions;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/** Holds the lists that a table's positions name, for as long as a version of it has those. */
final class LedgerFolder {
  /** The detail of a position that names its list. */
  static final String LIST = "list";

  private static final String SUFFIX = ".json.gz";

  /** A younger list may belong to a statement that has yet to commit. */
  private static final Duration LONGEST_STATEMENT = Duration.ofDays(1);

  private static final int WORTH_A_SWEEP = 8;

  private final Snapshot table;
  private final HoodieStorage storage;
  private final StoragePath folder;

  LedgerFolder(Snapshot table) {
    this.table = table;
    storage = table.metaClient().getStorage();
    folder = CarriedPositions.folder(table.metaClient());
  }

  static String listOf(Position position) {
    return position.get(LIST).asText();
  }

  <T> T read(String name, TypeReference<T> type) throws IOException {
    try (InputStream file = storage.open(new StoragePath(folder, name));
        InputStream in = new GZIPInputStream(file)) {
      return Position.JSON.readValue(in, type);
    }
  }

  /** Returns the new list's name. */
  String add(Object list) throws IOException {
    sweep();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Position.JSON.writeValue(new GZIPOutputStream(bytes), list);
    String name = UUID.randomUUID() + SUFFIX;
    Storage.publish(storage, new StoragePath(folder, name), bytes.toByteArray());
    return name;
  }

  /** This reads every version that RESTORE can reach, so it waits until most lists are older. */
  private void sweep() throws IOException {
    List<StoragePathInfo> lists = new ArrayList<>(Storage.list(storage, folder));
    lists.removeIf(file -> !file.getPath().getName().endsWith(SUFFIX));
    if (lists.size() < WORTH_A_SWEEP) {
      return;
    }
    Versions versions = new Versions(table);
    Optional<HoodieInstant> earliest = versions.earliest();
    long horizon =
        Math.min(
            Instant.now().minus(LONGEST_STATEMENT).toEpochMilli(),
            earliest
                .flatMap(version -> versions.momentOf(version.requestedTime()))
                .map(Instant::toEpochMilli)
                .orElse(0L));
    int all = lists.size();
    lists.removeIf(file -> file.getModificationTime() >= horizon);
    if (2 * lists.size() < all) {
      return;
    }

    Set<String> named = namedBy(CarriedPositions.of(versions.at(earliest.get())));
    List<HoodieInstant> reachable = new ArrayList<>(versions.after(earliest.get()));
    for (HoodieInstant savepoint :
        table.metaClient().getActiveTimeline().getSavePointTimeline().getInstants()) {
      Optional<HoodieInstant> saved =
          versions.find(savepoint.requestedTime()).filter(versions::isWhole);
      if (saved.isPresent()) {
        named.addAll(namedBy(CarriedPositions.of(versions.at(saved.get()))));
      }
    }
    reachable.forEach(
        version ->
            named.addAll(namedBy(CarriedPositions.in(Commits.read(table.metaClient(), version)))));
    for (StoragePathInfo list : lists) {
      if (!named.contains(list.getPath().getName())) {
        storage.deleteFile(list.getPath());
      }
    }
  }

  private Set<String> namedBy(Map<String, String> positions) {
    return positions.values().stream()
        .map(text -> listOf(Position.parse(table, text)))
        .collect(Collectors.toCollection(HashSet::new));
  }
}
