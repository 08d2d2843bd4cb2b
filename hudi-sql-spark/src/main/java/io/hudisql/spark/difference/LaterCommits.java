package io.hudisql.spark.difference;

import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.snapshot.CommitContents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/**
 * The commits that have changed a table's rows since some version, and what they say of themselves.
 */
public final class LaterCommits {
  final Versions versions;
  final List<Run> runs = new ArrayList<>();
  long writtenRows;

  /** The columns that they have assigned, unless rows may also have come or gone. */
  Optional<Set<String>> updated = Optional.of(new HashSet<>());

  private final List<HoodieInstant> changing = new ArrayList<>();
  private boolean replaceTable;

  /** Commits with no clustering between them, which would move rows to other groups. */
  static final class Run {
    /** Nothing before the table's first commit. */
    final Optional<HoodieInstant> from;

    final Set<HoodieFileGroupId> groups = new HashSet<>();
    HoodieInstant to;

    private Run(Optional<HoodieInstant> from, HoodieInstant to) {
      this.from = from;
      this.to = to;
    }
  }

  /** Without a start, all of the table's. */
  public LaterCommits(Versions versions, Optional<HoodieInstant> start) throws IOException {
    this.versions = versions;
    List<HoodieInstant> later = start.map(versions::after).orElseGet(versions::all);
    Commits.fetchAhead(versions.latest().metaClient(), later);
    Optional<HoodieInstant> reached = start;
    Run run = null;
    for (HoodieInstant version : later) {
      HoodieCommitMetadata commit = versions.latest().read(version);
      if (Commits.changesRows(commit)) {
        if (run == null) {
          run = new Run(start.isPresent() ? reached : start, version);
          runs.add(run);
        }
        run.groups.addAll(CommitContents.touchedGroups(commit));
        changing.add(version);
        note(commit);
      } else if (!CommitContents.replacedGroups(commit).isEmpty()) {
        run = null;
      }
      if (run != null) {
        run.to = version;
      }
      reached = Optional.of(version);
    }
  }

  private void note(HoodieCommitMetadata commit) {
    replaceTable |=
        String.valueOf(commit.getMetadata(CommitContents.OPERATION)).startsWith("REPLACE");
    for (HoodieWriteStat file : commit.getWriteStats()) {
      writtenRows += file.getNumInserts() + file.getNumUpdateWrites() + file.getNumDeletes();
    }
    String columns = commit.getMetadata(CommitContents.UPDATED_COLUMNS);
    if (columns == null) {
      updated = Optional.empty();
    } else {
      updated.ifPresent(all -> all.addAll(TableProperties.columnList(columns)));
    }
  }

  /** Oldest first. */
  public List<HoodieInstant> all() {
    return changing;
  }

  public boolean replaceTable() {
    return replaceTable;
  }

  /** The last version before them, which is the oldest that a reader of their changes needs. */
  public Optional<HoodieInstant> before() {
    return runs.stream().findFirst().flatMap(run -> run.from);
  }
}
