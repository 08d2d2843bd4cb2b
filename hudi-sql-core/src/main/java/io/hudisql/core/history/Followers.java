package io.hudisql.core.history;

import io.hudisql.core.history.FollowerRecords.Entry;
import io.hudisql.core.history.FollowerRecords.Follower;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.storage.HadoopFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The versions that a table's followers still need, to learn what has changed since.
 *
 * <p>A follower leaves its record before it takes its first snapshot, and a cleaner takes its
 * snapshot before it reads the records. So a follower that the cleaner misses reads a version that
 * is no older than the cleaner's latest, which stays.
 */
public final class Followers {
  private static final Logger LOG = LoggerFactory.getLogger(Followers.class);

  /** Counted from the first change that the follower has not read. */
  private static final Duration LONGEST_WAIT = Duration.ofDays(30);

  private static final Duration LONGEST_FIRST_READ = Duration.ofDays(1);
  private static final int LISTINGS = 10;

  private final Versions versions;
  private final TableHandle table;
  private final Instant now;
  private final FollowerRecords records;
  private final Map<String, HoodieInstant> needed = new TreeMap<>();
  private final List<Entry> obsolete = new ArrayList<>();

  public Followers(Versions versions) throws IOException {
    this(versions, Instant.now(), version -> false);
  }

  /**
   * @param staysAnyway a follower whose record has such a version is not looked into
   */
  public Followers(Versions versions, Instant now, Predicate<HoodieInstant> staysAnyway)
      throws IOException {
    this.versions = versions;
    this.now = now;
    table = versions.latest().handle();
    records = new FollowerRecords(table.location(), table.conf());
    for (int listing = 1; ; listing++) {
      try {
        for (List<Entry> entries :
            records.all().stream()
                .collect(Collectors.groupingBy(entry -> entry.followerId))
                .values()) {
          if (!entries.stream()
              .allMatch(entry -> versions.find(entry.version).filter(staysAnyway).isPresent())) {
            judge(records.read(entries.get(0)), entries);
          }
        }
        return;
      } catch (FileNotFoundException movedOn) {
        if (listing == LISTINGS) {
          throw movedOn;
        }
      }
    }
  }

  /** The oldest version that each follower needs, by its name. */
  public Map<String, HoodieInstant> versions() {
    return needed;
  }

  /** Removes the records that hold nothing. A follower that reads again leaves a new one. */
  public void forgetThoseThatLeft() throws IOException {
    records.remove(obsolete);
  }

  private void judge(Follower follower, List<Entry> entries) {
    Optional<Map<String, String>> positions = positionsOf(follower);
    Optional<String> stored =
        positions.map(all -> all.get(follower.position)).map(Followers::versionIn);
    for (Entry entry : entries) {
      Optional<HoodieInstant> version;
      if (stored.isPresent()) {
        version = neededAt(stored.get());
      } else if (entry.begins) {
        version = neededToBegin(entry);
      } else {
        version = positions.isPresent() ? Optional.empty() : neededAt(entry.version);
      }
      if (version.isPresent()) {
        needed.merge(
            follower.name,
            version.get(),
            (one, other) -> versions.after(one).contains(other) ? one : other);
      } else if (!entry.begins || hasGivenUp(entry)) {
        obsolete.add(entry);
      }
    }
  }

  private boolean hasGivenUp(Entry entry) {
    return entry.written.plus(LONGEST_FIRST_READ).isBefore(now);
  }

  private Optional<HoodieInstant> neededToBegin(Entry entry) {
    if (hasGivenUp(entry)) {
      return Optional.empty();
    }
    Optional<HoodieInstant> known = versions.find(entry.version).filter(versions::isWhole);
    return known.isPresent() ? known : versions.earliest();
  }

  private Optional<HoodieInstant> neededAt(String position) {
    return versions
        .find(position)
        .map(version -> lastWithSameRows(versions, version))
        .filter(version -> !hasWaitedTooLong(version) && versions.isWhole(version));
  }

  private boolean hasWaitedTooLong(HoodieInstant version) {
    return versions.after(version).stream()
        .findFirst()
        .flatMap(unread -> versions.momentOf(versions.completionOf(unread)))
        .filter(since -> since.plus(LONGEST_WAIT).isBefore(now))
        .isPresent();
  }

  /**
   * The follower's own commits have the last word, since it may have been replaced, restored or
   * deleted unannounced. Nothing if they cannot be seen from here: then its record counts.
   */
  private Optional<Map<String, String>> positionsOf(Follower follower) {
    try {
      URI here = new Path(table.location()).toUri();
      URI there = new Path(follower.location).toUri();
      if (!Objects.equals(here.getScheme(), there.getScheme())
          || !Objects.equals(here.getAuthority(), there.getAuthority())) {
        return Optional.empty();
      }
      TableHandle handle =
          new TableHandle(
              follower.name,
              follower.location,
              table.conf(),
              Collections.emptyMap(),
              Collections.emptyMap());
      if (handle.exists()) {
        Snapshot latest = handle.latest();
        boolean isReplaced = Succession.successorOf(latest.definition()).isPresent();
        return Optional.of(isReplaced ? Collections.emptyMap() : CarriedPositions.of(latest));
      }
      // Hadoop takes a local file that it may not see for a missing one.
      boolean isGone =
          !HadoopFiles.isLocal(handle.files())
              || Files.notExists(Paths.get(handle.metaFolder().toUri().getPath()));
      return isGone ? Optional.of(Collections.emptyMap()) : Optional.empty();
    } catch (IOException | RuntimeException closed) {
      LOG.info("Could not read {}, which follows {}", follower.name, table.name(), closed);
      return Optional.empty();
    }
  }

  private static String versionIn(String position) {
    try {
      return String.valueOf(HoodieCommitMetadata.fromJsonString(position, Map.class).get("at"));
    } catch (Exception malformed) {
      throw new IllegalStateException("Not a position: " + position, malformed);
    }
  }

  /** A follower need not read what only moved rows between files, so it stands on this one too. */
  public static HoodieInstant lastWithSameRows(Versions versions, HoodieInstant version) {
    Predicate<HoodieInstant> settled = settled(versions.latest());
    HoodieInstant last = version;
    for (HoodieInstant next : versions.after(version)) {
      if (!settled.test(next)
          || Commits.changesRows(Commits.read(versions.latest().metaClient(), next))) {
        break;
      }
      last = next;
    }
    return last;
  }

  /**
   * The versions that a follower may stand on. Before table version 8, a pending commit will take
   * its place ahead of those that began later.
   */
  public static Predicate<HoodieInstant> settled(Snapshot source) {
    Option<HoodieInstant> pending =
        source.metaClient().getCommitsTimeline().filterPendingExcludingCompaction().firstInstant();
    return version ->
        source.definition().version() >= 8
            || !pending.isPresent()
            || version.requestedTime().compareTo(pending.get().requestedTime()) < 0;
  }
}
