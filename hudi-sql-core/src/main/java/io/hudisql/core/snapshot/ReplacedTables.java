package io.hudisql.core.snapshot;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.storage.Background;
import io.hudisql.table.storage.HadoopFiles;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/** The folders of the tables whose place a table has taken. They hold its earlier versions. */
public final class ReplacedTables {
  private final Snapshot latest;

  public ReplacedTables(Snapshot latest) {
    this.latest = latest;
  }

  /** The table that this one replaced, unless that has been deleted. */
  public static Optional<Snapshot> before(Snapshot table) {
    Optional<String> own = Optional.of(table.definition().location());
    return Succession.predecessorOf(table.definition())
        .flatMap(location -> find(table, location))
        .filter(earlier -> Succession.successorOf(earlier.definition()).equals(own));
  }

  /** The table that now stands in this one's place; itself if it was never replaced. */
  public static Snapshot current(Snapshot table) {
    return Succession.successorOf(table.definition())
        .map(location -> current(at(table, location).latest()))
        .orElse(table);
  }

  /** Whether the commit only says that the table was replaced. */
  public static boolean givesWay(Snapshot table, HoodieInstant commit) {
    return Succession.GIVE_WAY.equals(
        Commits.read(table.metaClient(), commit).getMetadata(CommitContents.OPERATION));
  }

  private static long countVersions(Snapshot table) {
    return table
        .commits()
        .getReverseOrderedInstants()
        .filter(commit -> !givesWay(table, commit))
        .count();
  }

  private static TableHandle at(Snapshot table, String location) {
    TableHandle handle = table.handle();
    return new TableHandle(
        handle.name(), location, handle.conf(), Collections.emptyMap(), Collections.emptyMap());
  }

  private static Optional<Snapshot> find(Snapshot table, String location) {
    try {
      return Optional.of(at(table, location).latest());
    } catch (HudiSqlException failure) {
      if (failure.errorClass() != ErrorClass.HUDI_NOT_A_TABLE) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  /** Those whose last version is past the table's retention, or past {@code retained} if given. */
  public List<String> expired(Optional<Duration> retained) {
    Map<String, String> settings = latest.definition().settings().asMap();
    Optional<String> policy = Retention.policy(settings);
    if (!retained.isPresent() && !policy.isPresent()) {
      return new ArrayList<>();
    }
    Optional<Duration> time =
        !retained.isPresent() && policy.get().equals("KEEP_LATEST_BY_HOURS")
            ? Optional.of(Duration.ofHours(Retention.hours(settings)))
            : retained;
    List<String> folders = new ArrayList<>();
    long laterVersions = latest.commits().countInstants();
    for (Optional<Snapshot> next = before(latest); next.isPresent(); next = before(next.get())) {
      TableDefinition earlier = next.get().definition();
      boolean expired =
          time.isPresent()
              ? time.get().isZero()
                  || Succession.replacedAt(earlier).isBefore(Instant.now().minus(time.get()))
              : laterVersions > Retention.earlierVersions(settings);
      if (expired || !folders.isEmpty()) {
        folders.add(earlier.location());
        folders.addAll(new ReplacedTables(next.get()).abandoned());
      }
      laterVersions += time.isPresent() ? 0 : countVersions(next.get());
    }
    // Each is found through the next, so the oldest must go first.
    Collections.reverse(folders);
    return folders;
  }

  /** The successors that were begun and did not take the table's place. */
  public List<String> abandoned() {
    Optional<String> own = Optional.of(latest.definition().location());
    List<String> folders = new ArrayList<>(Succession.draftsOf(latest.definition()));
    Succession.successorOf(latest.definition()).ifPresent(folders::remove);
    // A copy of the table lists the drafts of the original.
    folders.removeIf(
        folder ->
            find(latest, folder)
                .flatMap(draft -> Succession.predecessorOf(draft.definition()))
                .filter(begunFor -> !own.equals(Optional.of(begunFor)))
                .isPresent());
    return folders;
  }

  /** Every folder but the table's own. */
  public List<String> all() {
    return unneeded(Optional.of(Duration.ZERO));
  }

  /** Deletes what the table's retention no longer covers, if the table cleans by itself. */
  public void clean() throws IOException {
    if (Retention.cleansByItself(latest.definition().settings())) {
      delete(expired(Optional.empty()));
    }
  }

  /** The files that {@link #vacuum} would delete. */
  public List<StoragePathInfo> expiredFiles(Optional<Duration> retained) throws IOException {
    return filesIn(unneeded(retained));
  }

  /** Deletes the expired and the abandoned, and returns their files. The caller holds the lock. */
  public List<StoragePathInfo> vacuum(Optional<Duration> retained) throws IOException {
    List<String> folders = unneeded(retained);
    List<StoragePathInfo> files = filesIn(folders);
    delete(folders);
    return files;
  }

  private List<String> unneeded(Optional<Duration> retained) {
    List<String> folders = new ArrayList<>(expired(retained));
    folders.addAll(abandoned());
    return folders;
  }

  private List<StoragePathInfo> filesIn(List<String> folders) throws IOException {
    List<StoragePathInfo> files = new ArrayList<>();
    for (String folder : folders) {
      if (latest.handle().files().exists(new Path(folder))) {
        files.addAll(latest.metaClient().getStorage().listFiles(new StoragePath(folder)));
      }
    }
    return files;
  }

  /** Deletes rows before links, so that another call finds whatever a killed one leaves. */
  public void delete(List<String> folders) throws IOException {
    FileSystem files = latest.handle().files();
    for (String folder : folders) {
      Background.finish(new Path(folder));
      for (FileStatus entry : HadoopFiles.list(files, new Path(folder))) {
        if (!entry.getPath().getName().equals(HoodieTableMetaClient.METAFOLDER_NAME)) {
          delete(files, entry.getPath());
        }
      }
      delete(files, new Path(folder, HoodieTableMetaClient.METADATA_TABLE_FOLDER_PATH));
      delete(files, new Path(folder));
    }
  }

  private static void delete(FileSystem files, Path path) throws IOException {
    if (!files.delete(path, true) && files.exists(path)) {
      throw new IOException("Could not delete " + path);
    }
  }
}
