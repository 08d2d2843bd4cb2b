package io.hudisql.spark.view;

import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.difference.LaterCommits;
import io.hudisql.spark.difference.SourceChanges;
import io.hudisql.spark.ingest.ViewPositions;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.jspecify.annotations.Nullable;

/** What one source has done that a view has yet to take in. */
final class Backlog {
  final HudiTable source;
  private final Versions versions;
  private Optional<LaterCommits> unread = Optional.empty();
  private final Optional<String> gap;

  /**
   * @param plan the fingerprint of the view's query
   */
  Backlog(Snapshot view, String plan, HudiTable source, Snapshot latest) throws IOException {
    this.source = source;
    Succession.checkCurrent(latest.definition());
    if (!source.tableSchema().canRead(latest.definition())) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          view.definition().name(), "the columns of " + source.name() + " changed meanwhile");
    }
    versions = new Versions(latest);
    gap = gapAfter(ViewPositions.of(view, source).orElse(null), plan);
  }

  private Optional<String> gapAfter(ViewPositions.@Nullable Stand stand, String plan)
      throws IOException {
    if (stand == null) {
      return Optional.of(source.name() + " was replaced, or is new to it");
    }
    Optional<HoodieInstant> version = versions.find(stand.version);
    if (!version.isPresent() && !stand.version.equals(ViewPositions.NO_VERSION)) {
      return Optional.of(source.name() + " was replaced, or rolled back");
    }
    unread = Optional.of(new LaterCommits(versions, version));
    if (unread.get().replaceTable()) {
      return Optional.of(source.name() + " was replaced");
    }
    if (!stand.plan.equals(plan)) {
      return Optional.of("a table, view or function that it reads has been defined anew");
    }
    if (!stand.isSettled) {
      return Optional.of("another write to " + source.name() + " was pending at its last refresh");
    }
    return version.flatMap(this::changeSince);
  }

  private Optional<String> changeSince(HoodieInstant version) {
    if (versions.after(version).isEmpty()) {
      return Optional.empty();
    }
    if (!unread.flatMap(LaterCommits::before).map(versions::isWhole).orElse(true)) {
      return Optional.of(
          "version " + version.requestedTime() + " of " + source.name() + " was cleaned");
    }
    return new TableSchema(versions.definitionAt(version), Collections.emptyList())
            .canRead(latest().definition())
        ? Optional.empty()
        : Optional.of(
            "a column of " + source.name() + " was dropped, renamed or given another type");
  }

  Snapshot latest() {
    return versions.latest();
  }

  /** Why its changes since the last refresh cannot be worked out. */
  Optional<String> gap() {
    return gap;
  }

  /** How many commits have changed its rows. */
  int size() {
    return commits().size();
  }

  /** When the first of those was made. */
  Optional<Instant> since() {
    return commits().stream().findFirst().map(versions::completionOf).flatMap(versions::momentOf);
  }

  /** Only without a {@link #gap}. */
  SourceChanges changes() {
    return new SourceChanges(source.tableSchema(), unread.get());
  }

  private List<HoodieInstant> commits() {
    return unread.map(LaterCommits::all).orElse(Collections.emptyList());
  }

  SourceChanges withoutChanges() {
    return new SourceChanges(source.tableSchema(), latest());
  }

  @Override
  public String toString() {
    return size() + (size() == 1 ? " commit of " : " commits of ") + source.name();
  }
}
