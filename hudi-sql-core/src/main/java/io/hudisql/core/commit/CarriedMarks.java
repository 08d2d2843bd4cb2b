package io.hudisql.core.commit;

import io.hudisql.core.history.CarriedPositions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.commit.IdentityMarks;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.definition.Feature;
import io.hudisql.table.definition.StoredSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;

/** Keeps {@link IdentityMarks} in commits, beside the positions. */
public final class CarriedMarks {
  private CarriedMarks() {}

  public static Map<String, String> of(Snapshot snapshot) {
    return IdentityMarks.among(snapshot.definition().settings().asMap(), committed(snapshot));
  }

  private static Map<String, String> committed(Snapshot snapshot) {
    try {
      return Feature.IDENTITY_COLUMNS.isListedIn(snapshot.definition().settings())
          ? CarriedPositions.carrier(snapshot)
              .map(commit -> IdentityMarks.among(commit.getExtraMetadata(), Collections.emptyMap()))
              .orElse(Collections.emptyMap())
          : Collections.emptyMap();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The entries for the commit that began at {@code time}. */
  static Map<String, String> forCommit(IdentityMarks marks, Snapshot now, String time)
      throws IOException {
    if (!marks.haveAdvanced()) {
      return committed(now);
    }
    // The marks are looked for in the commit that began last.
    LostRace.throwIf(
        !now.commits().findInstantsAfter(time).empty(),
        "another commit overtook its identity values");
    if (committed(now).isEmpty()) {
      CarriedPositions.markInUse(now.metaClient());
    }
    return marks.after(of(now));
  }

  /** Comes before commits are taken off the timeline, under the table's lock. */
  public static void outliveCommits(Snapshot snapshot) throws IOException {
    Map<String, String> marks = of(snapshot);
    if (!marks.isEmpty()) {
      StoredSettings.update(snapshot.metaClient(), stored -> stored.putAll(marks));
    }
  }
}
