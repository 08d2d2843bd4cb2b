package io.hudisql.spark.ingest;

import com.fasterxml.jackson.core.type.TypeReference;
import io.hudisql.core.history.CarriedPositions;
import io.hudisql.core.snapshot.Snapshot;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The files that a table has loaded. The recent ones stand in its position. The others are in a
 * list under {@code .hoodie}, which the position names and which is never changed. A file is
 * forgotten some time after it has gone, so the ledger is no larger than the sources are.
 */
public final class FileLedger {
  /** The content hash of a file that was not read. */
  public static final long UNKNOWN = 0;

  private static final int MIN_RECENT = 16;
  private static final Duration KEPT_WHEN_GONE = Duration.ofDays(7);
  private static final TypeReference<TreeMap<String, long[]>> ENTRIES =
      new TypeReference<TreeMap<String, long[]>>() {};

  // An entry's numbers. An older entry ends at GONE_SINCE, and only such a one has ENDS.
  private static final int LENGTH = 0;
  private static final int MODIFIED = 1;
  private static final int ENDS = 2;
  private static final int GONE_SINCE = 3;
  private static final int CONTENT = 4;
  private static final int STAMP = 5;

  private final LedgerFolder folder;
  private final Configuration conf;
  private final String listName;
  private final Map<String, long[]> known = new TreeMap<>();
  private final Map<String, long[]> recent = new TreeMap<>();
  private final Map<String, long[]> added = new TreeMap<>();
  private final Set<String> present = new HashSet<>();
  private final Set<String> left = new HashSet<>();
  private final Map<String, List<InputFile>> listings = new HashMap<>();
  private final boolean isNew;

  FileLedger(Snapshot table, Configuration conf, Optional<Position> position) throws IOException {
    this.folder = new LedgerFolder(table);
    this.conf = conf;
    isNew = !position.isPresent();
    listName = position.map(LedgerFolder::listOf).orElse("");
    if (!listName.isEmpty()) {
      known.putAll(folder.read(listName, ENTRIES));
    }
    position.ifPresent(
        stored -> recent.putAll(Position.JSON.convertValue(stored.get("recent"), ENTRIES)));
    known.putAll(recent);
  }

  /** For a look at what a table has loaded, outside any statement's attempt. */
  public static FileLedger of(Snapshot table, Configuration conf, String name) throws IOException {
    return new FileLedger(
        table,
        conf,
        Optional.ofNullable(CarriedPositions.of(table).get(name))
            .map(text -> Position.parse(table, text))
            .filter(position -> position.kind() == Position.Kind.FILES));
  }

  public boolean isNew() {
    return isNew;
  }

  /** Whether a file of this path had been loaded when the statement began. */
  public boolean hasPathOf(InputFile file) {
    present.add(file.name());
    return known.containsKey(file.name());
  }

  /** Whether the listing alone shows that the file is as it was loaded. */
  public boolean hasUntouched(InputFile file) {
    long stamp = number(file, STAMP);
    boolean byStamp = stamp != UNKNOWN && file.stamp() != UNKNOWN;
    return hasLengthOf(file)
        && (byStamp ? stamp == file.stamp() : number(file, MODIFIED) == file.modified());
  }

  public boolean hasLengthOf(InputFile file) {
    return number(file, LENGTH) == file.length();
  }

  /** The hash of all that was loaded from this path. It may be unknown. */
  public long contentOf(InputFile file) {
    return number(file, CONTENT);
  }

  /** The hash of its two ends, for an older entry. */
  public long endsOf(InputFile file) {
    return number(file, ENDS);
  }

  private long number(InputFile file, int index) {
    long[] entry = known.get(file.name());
    return entry == null || index >= entry.length ? UNKNOWN : entry[index];
  }

  public void add(InputFile file, long content) {
    present.add(file.name());
    // A new owner or link changes a local file's stamp too, and only its hash could then clear it.
    long stamp = content != UNKNOWN || file.isTagged() ? file.stamp() : UNKNOWN;
    added.put(file.name(), new long[] {file.length(), file.modified(), UNKNOWN, 0, content, stamp});
  }

  /** Notes a new file that one of the statement's sources has left for later. */
  public void leave(InputFile file) {
    left.add(file.name());
  }

  boolean hasAddedAnyLeft() {
    return left.stream().anyMatch(added::containsKey);
  }

  /** The files at a place, listed once so that all of the statement's sources see the same. */
  public List<InputFile> listing(
      String place, org.apache.commons.io.function.IOSupplier<List<InputFile>> lister)
      throws IOException {
    List<InputFile> files = listings.get(place);
    if (files == null) {
      files = lister.get();
      listings.put(place, files);
    }
    return files;
  }

  /** The new position, if there is one, with its list written. */
  Optional<Position> save(Instant now) throws IOException {
    if (added.isEmpty()) {
      return Optional.empty();
    }
    known.putAll(added);
    recent.putAll(added);
    String list = listName;
    // This balances the bytes that each commit repeats against those of the lists.
    if (recent.size() > Math.max(MIN_RECENT, Math.sqrt(known.size()))) {
      forgetGoneFiles(now.toEpochMilli());
      list = folder.add(known);
      recent.clear();
    }
    return Optional.of(
        new Position(Position.Kind.FILES, known.size() + (known.size() == 1 ? " file" : " files"))
            .with(LedgerFolder.LIST, list)
            .with("recent", recent));
  }

  /** The delay keeps a volume that is away for a while from being loaded twice. */
  private void forgetGoneFiles(long now) {
    Map<Path, Optional<Set<String>>> folders = new HashMap<>();
    known.forEach(
        (name, entry) -> {
          Path path = new Path(name);
          boolean gone =
              !present.contains(name)
                  && folders
                      .computeIfAbsent(path.getParent(), this::namesIn)
                      .filter(names -> !names.contains(path.getName()))
                      .isPresent();
          entry[GONE_SINCE] = !gone ? 0 : entry[GONE_SINCE] == 0 ? now : entry[GONE_SINCE];
        });
    known
        .values()
        .removeIf(
            entry -> entry[GONE_SINCE] != 0 && now - entry[GONE_SINCE] > KEPT_WHEN_GONE.toMillis());
  }

  /** Nothing if this session cannot tell, as for another source's folder that is closed to it. */
  private Optional<Set<String>> namesIn(Path parent) {
    try {
      return Optional.of(
          Arrays.stream(parent.getFileSystem(conf).listStatus(parent))
              .map(file -> file.getPath().getName())
              .collect(Collectors.toSet()));
    } catch (FileNotFoundException missing) {
      return Optional.of(Collections.emptySet());
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }
}
