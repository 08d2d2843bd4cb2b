package io.hudisql.core.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/**
 * What our own commits on the active timeline say of files. Other writers count what they were
 * given, which may not be what their files hold or change.
 */
public final class OwnWrites {
  /** A listing keeps its files from one snapshot to the next, and these go when it does. */
  private static final Cache<DataFile, Optional<Counts>> KEPT =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private OwnWrites() {}

  /** The records of one file. */
  public static final class Counts {
    public final long writes;
    public final long inserts;
    public final long deletes;

    private Counts(HoodieWriteStat stat) {
      writes = stat.getNumWrites();
      inserts = stat.getNumInserts();
      deletes = stat.getNumDeletes();
    }
  }

  /** Nothing unless {@link #learn} has found the file among ours. */
  public static Optional<Counts> of(DataFile file) {
    Optional<Counts> known = KEPT.getIfPresent(file);
    return known == null ? Optional.empty() : known;
  }

  /**
   * Looks for the slices' files in the commits that wrote them.
   *
   * @param mayLoad false to make do with the commits that this process remembers
   */
  public static void learn(Snapshot snapshot, List<Slice> slices, boolean mayLoad) {
    Map<String, List<DataFile>> unknown = new HashMap<>();
    for (Slice slice : slices) {
      for (DataFile file : slice.files()) {
        // Before version 8 a log may hold several commits, or one that this snapshot does not have.
        boolean ofOneCommit = snapshot.definition().version() >= 8 || !slice.logs().contains(file);
        if (ofOneCommit && KEPT.getIfPresent(file) == null) {
          unknown.computeIfAbsent(file.instant(), instant -> new ArrayList<>()).add(file);
        }
      }
    }
    if (unknown.isEmpty()) {
      return;
    }
    HoodieTableMetaClient table = snapshot.metaClient();
    List<HoodieInstant> commits =
        snapshot
            .commits()
            .getInstantsAsStream()
            .filter(commit -> unknown.containsKey(commit.requestedTime()))
            .filter(commit -> table.getActiveTimeline().containsInstant(commit.requestedTime()))
            .collect(Collectors.toList());
    Map<String, List<DataFile>> archived = new HashMap<>(unknown);
    commits.forEach(commit -> archived.remove(commit.requestedTime()));
    archived.values().forEach(files -> files.forEach(file -> KEPT.put(file, Optional.empty())));
    commits.removeIf(commit -> !mayLoad && !Commits.isRemembered(table, commit));
    try {
      Requests.forEach(
          commits,
          commit ->
              note(
                  Commits.read(table, commit),
                  Objects.requireNonNull(unknown.get(commit.requestedTime()))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void note(HoodieCommitMetadata commit, List<DataFile> files) {
    Map<String, HoodieWriteStat> byName = new HashMap<>();
    Set<String> ambiguous = new HashSet<>();
    if (commit.getMetadata(CommitContents.OPERATION) != null) {
      for (HoodieWriteStat stat : commit.getWriteStats()) {
        String path = String.valueOf(stat.getPath());
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (byName.put(name, stat) != null) {
          ambiguous.add(name);
        }
      }
    }
    // A bucket's file may have the same name in several partitions.
    byName.keySet().removeAll(ambiguous);
    files.forEach(
        file -> KEPT.put(file, Optional.ofNullable(byName.get(file.name())).map(Counts::new)));
  }
}
