package io.hudisql.core.history;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.Snapshots;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.jspecify.annotations.Nullable;

/**
 * The versions of a table, archived ones included, in the order in which they were completed. A
 * version is a commit, and is named by that commit's instant.
 */
public final class Versions {
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmss", Locale.ROOT);
  private static final Instant LAST_MOMENT = Instant.parse("9999-01-01T00:00:00Z");

  private final Snapshot latest;
  private final HoodieTableMetaClient table;
  private final List<HoodieInstant> active;
  private final Cleans cleans;
  private @Nullable List<HoodieInstant> all;
  private @Nullable Snapshot lastRemains;
  private @Nullable HoodieInstant lastAsked;

  public Versions(Snapshot latest) {
    this.latest = latest;
    this.table = latest.metaClient();
    this.active = inOrder(latest.commits().getInstantsAsStream());
    this.cleans = new Cleans(table);
  }

  public Snapshot latest() {
    return latest;
  }

  /** Before table version 8 this is not recorded, and the commit's start stands in. */
  public String completionOf(HoodieInstant version) {
    return latest.definition().version() >= 8 && version.getCompletionTime() != null
        ? version.getCompletionTime()
        : version.requestedTime();
  }

  /** A moment as the table's timeline spells it. */
  public String spell(Instant moment) {
    Instant spellable =
        moment.isAfter(LAST_MOMENT)
            ? LAST_MOMENT
            : moment.isBefore(Instant.EPOCH) ? Instant.EPOCH : moment;
    return Instants.FORMAT.format(spellable.atZone(Instants.zone(table.getTableConfig())));
  }

  /** Nothing for digits that are no date, such as those of a bootstrap's commit. */
  public Optional<Instant> momentOf(String instant) {
    String digits = (instant + "000").substring(0, 17);
    try {
      return Optional.of(
          LocalDateTime.parse(digits.substring(0, 14), SECONDS)
              .atZone(Instants.zone(table.getTableConfig()))
              .toInstant()
              .plusMillis(Long.parseLong(digits.substring(14))));
    } catch (DateTimeParseException noDate) {
      return Optional.empty();
    }
  }

  /** The archive is read only if the stream gets that far. */
  public Stream<HoodieInstant> newestFirst() {
    return Stream.<Supplier<List<HoodieInstant>>>of(() -> active, this::archived)
        .flatMap(
            part -> {
              List<HoodieInstant> versions = new ArrayList<>(part.get());
              Collections.reverse(versions);
              return versions.stream();
            });
  }

  public Optional<HoodieInstant> find(String name) {
    boolean mayBeArchived = latest.commits().isBeforeTimelineStarts(name);
    return (mayBeArchived ? all() : active)
        .stream().filter(version -> version.requestedTime().equals(name)).findAny();
  }

  public HoodieInstant named(String name) {
    return find(name).orElseThrow(() -> notFound("version " + name));
  }

  /** The version of that name, or else the last one that was complete by then. */
  public Optional<HoodieInstant> lastBy(String instant) {
    Optional<HoodieInstant> named = find(instant);
    return named.isPresent() ? named : lastCompletedBy(instant);
  }

  public Optional<HoodieInstant> lastCompletedBy(String instant) {
    return newestFirst()
        .filter(version -> completionOf(version).compareTo(instant) <= 0)
        .findFirst();
  }

  public HoodieInstant asOf(String instant) {
    return lastBy(instant).orElseThrow(() -> notFound("version as early as " + instant));
  }

  public Optional<HoodieInstant> before(HoodieInstant version) {
    List<HoodieInstant> versions = active.indexOf(version) > 0 ? active : all();
    int index = versions.indexOf(version);
    return index > 0 ? Optional.of(versions.get(index - 1)) : Optional.empty();
  }

  /** The versions that came later, oldest first. */
  public List<HoodieInstant> after(HoodieInstant version) {
    List<HoodieInstant> versions = including(version);
    return versions.subList(versions.indexOf(version) + 1, versions.size());
  }

  /** The table as that commit left it. Fails if files of it have been cleaned. */
  public Snapshot at(HoodieInstant version) {
    Snapshot snapshot = remainsOf(version);
    if (!isWhole(version, snapshot)) {
      throw ErrorClass.HUDI_VERSION_CLEANED.with(
          latest.definition().name(),
          version.requestedTime(),
          earliest().map(HoodieInstant::requestedTime).orElse("none"));
    }
    return snapshot;
  }

  public boolean isWhole(HoodieInstant version) {
    return isWhole(version, remainsOf(version));
  }

  /** The oldest version from which on all can be read. */
  public Optional<HoodieInstant> earliest() {
    if (active.isEmpty()) {
      return Optional.empty();
    }
    List<HoodieInstant> versions = isWhole(active.get(0)) ? all() : active;
    int whole = versions.size() - 1;
    for (int broken = -1; whole - broken > 1; ) {
      int middle = (whole + broken) / 2;
      if (isWhole(versions.get(middle))) {
        whole = middle;
      } else {
        broken = middle;
      }
    }
    return Optional.of(versions.get(whole));
  }

  private boolean isWhole(HoodieInstant version, Snapshot remains) {
    List<HoodieInstant> later = after(version);
    return later.isEmpty() || cleans.spared(version, remains, later);
  }

  /** What the table was at that commit, whether or not its files are left. */
  public TableDefinition definitionAt(HoodieInstant version) {
    return remainsOf(version).definition();
  }

  /** Callers mostly ask several things of one version in a row. */
  private Snapshot remainsOf(HoodieInstant version) {
    if (lastRemains == null || !version.equals(lastAsked)) {
      lastRemains = load(version);
      lastAsked = version;
    }
    return lastRemains;
  }

  private Snapshot load(HoodieInstant version) {
    if (after(version).isEmpty()) {
      return latest;
    }
    // Logs that follow a compaction's plan lie on its base file, however late that was written.
    String end = completionOf(version);
    Stream<HoodieInstant> commits =
        including(version).stream()
            .filter(
                commit ->
                    (isCompaction(commit) ? commit.requestedTime() : completionOf(commit))
                            .compareTo(end)
                        <= 0);
    return Snapshots.at(
        latest,
        table
            .getTableFormat()
            .getTimelineFactory()
            .createDefaultTimeline(commits.sorted(), table.getActiveTimeline()));
  }

  private boolean isCompaction(HoodieInstant commit) {
    return latest.definition().mergeOnRead()
        && commit.getAction().equals(HoodieTimeline.COMMIT_ACTION);
  }

  private List<HoodieInstant> including(HoodieInstant version) {
    return active.contains(version) ? active : all();
  }

  private List<HoodieInstant> archived() {
    return all().stream()
        .filter(version -> !latest.commits().containsInstant(version.requestedTime()))
        .collect(Collectors.toList());
  }

  /** Oldest first. */
  public List<HoodieInstant> all() {
    if (all == null) {
      Stream<HoodieInstant> archived =
          table
              .getArchivedTimeline()
              .getCommitsTimeline()
              .filterCompletedInstants()
              .getInstantsAsStream()
              .filter(version -> !latest.commits().containsInstant(version.requestedTime()));
      all = inOrder(Stream.concat(archived.distinct(), active.stream()));
    }
    return all;
  }

  private List<HoodieInstant> inOrder(Stream<HoodieInstant> versions) {
    return versions.sorted(Comparator.comparing(this::completionOf)).collect(Collectors.toList());
  }

  private HudiSqlException notFound(String what) {
    return notFound(what, earliest());
  }

  HudiSqlException notFound(String what, Optional<HoodieInstant> earliest) {
    return ErrorClass.HUDI_VERSION_NOT_FOUND.with(
        latest.definition().name(),
        what,
        earliest
            .map(first -> "The earliest one left is " + first.requestedTime())
            .orElse("It has no commits"));
  }
}
