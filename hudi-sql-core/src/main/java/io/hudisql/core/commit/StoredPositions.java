package io.hudisql.core.commit;

import io.hudisql.core.history.CarriedPositions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.commit.LostRace;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has read each of its sources, by the source's name. Each of our commits repeats
 * them all, so they change in one step with the rows.
 */
public final class StoredPositions {
  private final Snapshot snapshot;
  private final Set<String> namesRead = new HashSet<>();
  private @Nullable Map<String, String> stored;
  private @Nullable Map<String, String> current;

  public StoredPositions(Snapshot snapshot) {
    this.snapshot = snapshot;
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
    Map<String, String> positions = CarriedPositions.of(now);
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
      CarriedPositions.markInUse(now.metaClient());
    }
    CarriedPositions.addTo(metadata, positions);
  }

  private Map<String, String> current() throws IOException {
    if (current == null) {
      stored = CarriedPositions.of(snapshot);
      current = new TreeMap<>(stored);
    }
    return current;
  }
}
