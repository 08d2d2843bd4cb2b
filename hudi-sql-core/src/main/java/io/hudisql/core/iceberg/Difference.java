package io.hudisql.core.iceberg;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.Slice;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** What the last Iceberg version lacks of a snapshot. */
final class Difference {
  final Manifests kept;

  /** The groups whose files go, unless they are among the slices. */
  final Set<String> gone = new HashSet<>();

  /** To be shown anew. */
  final List<Slice> slices = new ArrayList<>();

  private final boolean startsAnew;

  private Difference(Manifests kept, boolean startsAnew) {
    this.kept = kept;
    this.startsAnew = startsAnew;
  }

  /**
   * @param whole whether to compare every group, and to see that the version's own files are there
   */
  static Difference between(
      Optional<IcebergVersion> last,
      Snapshot now,
      IcebergLayout layout,
      IcebergFolder folder,
      boolean whole)
      throws IOException {
    if (!last.filter(version -> version.isAt(folder) && version.leadsTo(layout)).isPresent()) {
      return everything(now);
    }
    try {
      if (whole) {
        checkIsWhole(last.get(), folder);
      }
      Optional<List<HoodieInstant>> commits = last.get().commits().commitsAfter(now);
      Difference difference = new Difference(last.get().manifests(folder), false);
      if (commits.isPresent() && !whole) {
        difference.addChangesOf(commits.get(), now, folder);
      } else {
        difference.compareAll(now, folder);
      }
      return difference;
    } catch (FileNotFoundException damaged) {
      return everything(now);
    }
  }

  private static Difference everything(Snapshot now) {
    Difference all = new Difference(Manifests.NONE, true);
    all.slices.addAll(now.slices(partition -> true));
    return all;
  }

  private static void checkIsWhole(IcebergVersion version, IcebergFolder folder)
      throws IOException {
    Set<Path> missing = version.parts(folder, true);
    folder.walk().forEach(file -> missing.remove(IcebergFolder.placeOf(file.getPath())));
    if (!missing.isEmpty()) {
      throw new FileNotFoundException(missing.iterator().next().toString());
    }
  }

  private void addChangesOf(List<HoodieInstant> commits, Snapshot now, IcebergFolder folder)
      throws IOException {
    Set<HoodieFileGroupId> groups = new HashSet<>();
    commits.forEach(commit -> groups.addAll(CommitContents.touchedGroups(now.read(commit))));
    groups.forEach(group -> gone.add(ShownGroup.key(group.getPartitionPath(), group.getFileId())));
    slices.addAll(now.slicesOf(groups));
    // Finds a missing manifest while the others can still be made anew.
    kept.around(gone, folder);
  }

  private void compareAll(Snapshot now, IcebergFolder folder) throws IOException {
    Map<String, List<Listed>> listed = kept.everyGroup(folder);
    for (Slice slice : now.slices(partition -> true)) {
      List<Listed> files = listed.remove(ShownGroup.key(slice.partition(), slice.fileId()));
      // Before version 8, a log of the same name may have grown.
      boolean namesTell = slice.logs().isEmpty() || now.definition().version() >= 8;
      if (files == null || !namesTell || !Listed.show(files, Sidecars.namesOf(slice))) {
        slices.add(slice);
      }
    }
    gone.addAll(listed.keySet());
  }

  boolean isEmpty() {
    return !startsAnew && gone.isEmpty() && slices.isEmpty();
  }
}
