package io.hudisql.table.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.library.Libraries;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.storage.Requests.Reply;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicStampedReference;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a table's {@code .hoodie} held at one moment. A look takes three requests, sent together:
 * the properties, the timeline and the settings. While those stay the same, so does everything else
 * that has been read.
 */
public final class MetaFiles {
  public static final String PROPERTIES = ".hoodie/hoodie.properties";

  private static final String OWN_FOLDER = ".hoodie/hudi-sql";
  private static final String SETTINGS = OWN_FOLDER + "/settings-";
  private static final String LOG = OWN_FOLDER + "/log-";
  private static final int TABLES = 200;
  private static final int NAMES_ON_A_PAGE = 1000;

  /** A write takes over ten requests in a row, and the Spark jobs between them. */
  private static final int ROUNDS_WITHOUT_WRITE = 4;

  private static final long MOST_NANOS_WITHOUT_WRITE = TimeUnit.MILLISECONDS.toNanos(150);

  /** An odd stamp says that the table has changed in ways that the value does not show. */
  private static final Cache<String, AtomicStampedReference<@Nullable MetaFiles>> NEWEST =
      Caffeine.newBuilder().maximumSize(TABLES).softValues().build();

  private final Path table;
  private final Tagged properties;
  private final String timelineFolder;
  private final Map<String, FileStatus> timeline;
  private final String settings;
  private final Map<String, Set<String>> folders = new ConcurrentHashMap<>();
  private volatile Map<String, byte[]> contents = new ConcurrentHashMap<>();
  private volatile String lastOfLog = "";
  private volatile long standsUntil = System.nanoTime();

  private MetaFiles(
      Path table,
      Tagged properties,
      String timelineFolder,
      Map<String, FileStatus> timeline,
      String settings) {
    this.table = table;
    this.properties = properties;
    this.timelineFolder = timelineFolder;
    this.timeline = timeline;
    this.settings = settings;
    contents.put(PROPERTIES, properties.bytes);
  }

  /** The table now. Throws {@link FileNotFoundException} if there is none. */
  public static MetaFiles look(FileSystem files, Path table) throws IOException {
    AtomicStampedReference<@Nullable MetaFiles> newest = newestOf(table);
    int[] stamp = new int[1];
    MetaFiles before = newest.get(stamp);
    long asked = System.nanoTime();
    Reply<List<FileStatus>> own =
        Requests.send(() -> HadoopFiles.list(files, new Path(table, OWN_FOLDER)));
    Reply<Map<String, FileStatus>> sameTimeline =
        Requests.send(
            () ->
                before == null
                    ? Collections.emptyMap()
                    : timeline(files, table, before.timelineFolder));
    try {
      Tagged properties = Tagged.read(files, table, before == null ? null : before.properties);
      MetaFiles now;
      if (before != null && Arrays.equals(properties.bytes, before.properties.bytes)) {
        now = before.next(properties, sameTimeline.get(), newest(own.get(), SETTINGS));
      } else {
        String folder = timelineFolder(properties.bytes);
        now =
            new MetaFiles(
                table,
                properties,
                folder,
                timeline(files, table, folder),
                newest(own.get(), SETTINGS));
      }
      now.lastOfLog = newest(own.get(), LOG);
      if (HadoopFiles.isObjectStore(files) && !now.hasPendingInstant()) {
        long round = System.nanoTime() - asked;
        now.standsUntil = asked + Math.min(MOST_NANOS_WITHOUT_WRITE, ROUNDS_WITHOUT_WRITE * round);
      }
      boolean stored = newest.compareAndSet(before, now, stamp[0], (stamp[0] + 2) & ~1);
      if (!stored && !now.isLike(newest.getReference())) {
        distrust(table);
      }
      return now;
    } finally {
      own.cancel();
      sameTimeline.cancel();
    }
  }

  /** As this process last saw or left the table, without a request. */
  public static Optional<MetaFiles> recent(Path table) {
    int[] stamp = new int[1];
    MetaFiles known = newestOf(table).get(stamp);
    return stamp[0] % 2 == 0 ? Optional.ofNullable(known) : Optional.empty();
  }

  /** Whether a look found no write under way, so lately that none can have been made since. */
  public static boolean wasJustSeen(Path table) {
    return recent(table).filter(seen -> System.nanoTime() - seen.standsUntil < 0).isPresent();
  }

  private boolean hasPendingInstant() {
    Map<String, Boolean> completed = new HashMap<>();
    for (String name : timeline.keySet()) {
      completed.merge(
          name.split("[._]", 2)[0],
          !name.endsWith("requested") && !name.endsWith("inflight"),
          Boolean::logicalOr);
    }
    return completed.containsValue(false);
  }

  /** Whether the timeline is still this one, at the price of one request. */
  public boolean hasCurrentTimeline(FileSystem files) throws IOException {
    return timeline(files, table, timelineFolder).keySet().equals(timeline.keySet());
  }

  /** For a change of which {@link #add} has not been told. */
  public static void distrust(Path table) {
    update(table, (known, trusted) -> null);
  }

  /** The same for a file that no look would show to have changed, as the indexes' definitions. */
  public static void distrust(Path table, String relative) {
    MetaFiles known = newestOf(table).getReference();
    if (known != null && !relative.equals(PROPERTIES)) {
      known.contents.remove(relative);
    }
    distrust(table);
  }

  /** A table that has just these files. */
  public static MetaFiles of(Path table, Map<String, byte[]> files) {
    byte[] properties = Objects.requireNonNull(files.get(PROPERTIES));
    return new MetaFiles(
            table, new Tagged(properties, ""), timelineFolder(properties), new TreeMap<>(), "")
        .with(files, true);
  }

  /**
   * Takes note of an entry that this process has published. With the properties, it is a new table.
   *
   * @param proposal the entry's file in the commit log
   */
  public static void add(Path table, String proposal, Map<String, byte[]> written) {
    update(
        table,
        (known, trusted) -> {
          MetaFiles next =
              written.containsKey(PROPERTIES)
                  ? of(table, written)
                  : known != null && trusted ? known.with(written, false) : null;
          if (next != null) {
            next.lastOfLog = proposal;
          }
          return next;
        });
  }

  /** The path of the commit log's highest file. */
  public String lastOfLog() {
    return lastOfLog;
  }

  private static void update(Path table, Update update) {
    AtomicStampedReference<@Nullable MetaFiles> newest = newestOf(table);
    int[] stamp = new int[1];
    while (true) {
      MetaFiles known = newest.get(stamp);
      MetaFiles next = update.apply(known, stamp[0] % 2 == 0);
      if (next == null
          ? newest.compareAndSet(known, known, stamp[0], (stamp[0] + 2) | 1)
          : newest.compareAndSet(known, next, stamp[0], (stamp[0] + 2) & ~1)) {
        return;
      }
    }
  }

  private static AtomicStampedReference<@Nullable MetaFiles> newestOf(Path table) {
    return Objects.requireNonNull(
        NEWEST.get(table.toString(), unused -> new AtomicStampedReference<>(null, 1)));
  }

  private MetaFiles next(Tagged sameProperties, Map<String, FileStatus> instants, String newest) {
    MetaFiles next = new MetaFiles(table, sameProperties, timelineFolder, instants, newest);
    if (next.isLike(this)) {
      next.contents = contents;
      next.folders.putAll(folders);
    } else {
      Optional.ofNullable(contents.get(newest)).ifPresent(text -> next.contents.put(newest, text));
    }
    return next;
  }

  private MetaFiles with(Map<String, byte[]> written, boolean isAll) {
    String newest =
        written.keySet().stream()
            .filter(path -> path.startsWith(SETTINGS))
            .max(String::compareTo)
            .orElse(settings);
    MetaFiles next =
        new MetaFiles(table, properties, timelineFolder, new TreeMap<>(timeline), newest);
    // Shared, since a write goes on reading through the state that it began on.
    next.contents = contents;
    folders.forEach((folder, names) -> next.folders.put(folder, new TreeSet<>(names)));
    written.forEach(
        (relative, content) -> {
          Path path = HadoopFiles.child(table, relative);
          String folder = relative.substring(0, Math.max(0, relative.lastIndexOf('/')));
          if (folder.equals(timelineFolder) && isInstant(path)) {
            next.timeline.put(
                path.getName(),
                new FileStatus(content.length, false, 1, 0, System.currentTimeMillis(), path));
          }
          if (isAll || relative.equals(newest)) {
            next.contents.put(relative, content);
          }
          if (isAll || next.folders.containsKey(folder)) {
            next.folders.computeIfAbsent(folder, unused -> new TreeSet<>()).add(path.getName());
          }
        });
    return next;
  }

  public boolean isLike(@Nullable MetaFiles other) {
    return other != null
        && Arrays.equals(properties.bytes, other.properties.bytes)
        && settings.equals(other.settings)
        && timeline.keySet().equals(other.timeline.keySet());
  }

  public Path timelineFolder() {
    return HadoopFiles.child(table, timelineFolder);
  }

  public Collection<FileStatus> timeline() {
    return timeline.values();
  }

  /** The newest file of settings. */
  public Optional<byte[]> settings(FileSystem files) throws IOException {
    return settings.isEmpty() ? Optional.empty() : Optional.of(read(files, settings));
  }

  /** A small file that changes only along with the properties or the timeline. */
  public byte[] read(FileSystem files, String relative) throws IOException {
    byte[] content = contents.get(relative);
    if (content == null) {
      content = HadoopFiles.require(files, HadoopFiles.child(table, relative));
      contents.put(relative, content);
    }
    return content;
  }

  /** The names in a folder of that kind. */
  public Set<String> list(FileSystem files, String relative) throws IOException {
    Set<String> names = folders.get(relative);
    if (names == null) {
      names =
          HadoopFiles.list(files, HadoopFiles.child(table, relative)).stream()
              .map(file -> file.getPath().getName())
              .collect(Collectors.toCollection(TreeSet::new));
      folders.put(relative, names);
    }
    return names;
  }

  private static String newest(List<FileStatus> own, String prefix) {
    return own.stream()
        .map(file -> OWN_FOLDER + "/" + file.getPath().getName())
        .filter(path -> path.startsWith(prefix))
        .max(String::compareTo)
        .orElse("");
  }

  private static Map<String, FileStatus> timeline(FileSystem files, Path table, String folder)
      throws IOException {
    Map<String, FileStatus> instants = new TreeMap<>();
    for (FileStatus file : HadoopFiles.list(files, HadoopFiles.child(table, folder))) {
      if (file.isFile() && isInstant(file.getPath())) {
        instants.put(file.getPath().getName(), file);
      }
    }
    boolean inOneStep = HadoopFiles.isObjectStore(files) && instants.size() < NAMES_ON_A_PAGE;
    // A listing that met an archiver may have gaps. That takes the oldest commit first.
    Optional<FileStatus> oldest =
        instants.values().stream()
            .filter(file -> file.getPath().getName().endsWith("commit"))
            .findFirst();
    return inOneStep || !oldest.isPresent() || files.exists(oldest.get().getPath())
        ? instants
        : timeline(files, table, folder);
  }

  private static boolean isInstant(Path file) {
    return Character.isDigit(file.getName().charAt(0));
  }

  private static String timelineFolder(byte[] content) {
    Properties properties = new Properties();
    try {
      properties.load(new ByteArrayInputStream(content));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return properties.getProperty(Setting.TIMELINE_PREFIX + "layout.version", "").equals("2")
        ? ".hoodie/" + properties.getProperty(Setting.TIMELINE_PREFIX + "path", "timeline")
        : ".hoodie";
  }

  /** The properties, with the store's tag for their content if it has one. */
  private static final class Tagged {
    final byte[] bytes;
    final String tag;

    Tagged(byte[] bytes, String tag) {
      this.bytes = bytes;
      this.tag = tag;
    }

    /** While Hudi changes the properties, there is a moment in which only their backup is whole. */
    static Tagged read(FileSystem files, Path table, @Nullable Tagged known) throws IOException {
      Path path = new Path(table, PROPERTIES);
      try {
        return readOne(files, path, known);
      } catch (FileNotFoundException | ChecksumException changing) {
        Optional<byte[]> backup = HadoopFiles.read(files, path.suffix(".backup"));
        return backup.isPresent() ? new Tagged(backup.get(), "") : readOne(files, path, null);
      }
    }

    private static Tagged readOne(FileSystem files, Path path, @Nullable Tagged known)
        throws IOException {
      String tag =
          HadoopFiles.isObjectStore(files)
              ? Libraries.IN_USE.tag(files.getFileStatus(path)).orElse("")
              : "";
      return known != null && !tag.isEmpty() && tag.equals(known.tag)
          ? known
          : new Tagged(HadoopFiles.require(files, path), tag);
    }
  }

  private interface Update {
    /** Null to keep what is known, and distrust it. */
    @Nullable MetaFiles apply(@Nullable MetaFiles known, boolean trusted);
  }
}
