package io.hudisql.spark.view;

import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.difference.SourceChanges;
import io.hudisql.spark.view.algebra.Layout;
import io.hudisql.spark.view.algebra.Moment;
import io.hudisql.spark.view.algebra.NotFollowed;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.SparkSession;

/**
 * Weighs an incremental refresh against a full one, in bytes read. Both are quick for small
 * sources, and then the one that rewrites fewer rows is taken.
 */
final class Costs {
  /** What a join, a grouping or a window costs, and what writing does, as against reading. */
  private static final int GATHERING = 2;

  private static final int WRITING = 4;

  /** A changed row passes through every step twice, and is then looked for in the view. */
  private static final double MOST_CHANGED_ROWS = 0.04;

  /** Aggregates that cannot be added up are dear in a full refresh too. */
  private static final double MOST_REGROUPED_ROWS = 0.15;

  private static final double SMALL_VIEW = 0.15;

  private static final double MOST_TOUCHED_GROUPS = 0.5;

  /** An update touches a row's key twice. */
  private static final double MOST_TOUCHED_KEYS = 0.1;

  /** Changes within this share of the files need no weighing, and so no count of rows. */
  private static final double FEW_FILES = 0.2;

  private final Layout layout;
  private final Collection<SourceChanges> sources;
  private final SourceChanges view;
  private final long small;

  Costs(
      SparkSession session, Layout layout, Collection<SourceChanges> sources, SourceChanges view) {
    this.layout = layout;
    this.sources = sources;
    this.view = view;
    small = Sessions.conf(session).filesOpenCostInBytes();
  }

  /**
   * Judges by what the commits say of themselves. Gives the reason if a full refresh costs less.
   */
  Optional<String> againstChanges(boolean adds) {
    long compared = sum(SourceChanges::comparedBytes);
    if (compared <= small
        || sum(SourceChanges::tableBytes) <= small
        || compared < FEW_FILES * sum(SourceChanges::tableBytes)) {
      return Optional.empty();
    }
    double read = (double) sum(SourceChanges::tableBytes);
    double changed = (double) sum(SourceChanges::changedRows);
    if (changed > mostChanged(adds) * sum(SourceChanges::tableRows)) {
      return dearer(
          String.format(Locale.ROOT, "about %,.0f rows of its sources have changed", changed));
    }
    double rewritten = Math.min(1, compared / 2.0 / read);
    double full = read * (1 + GATHERING * layout.costlySteps()) + WRITING * view.tableBytes();
    // A group is computed again from all its rows, which the changed files hold at the least.
    double again =
        adds
            ? 0
            : layout.groupsRows()
                ? full * Math.min(rewritten, changed / Math.max(1, view.tableRows()))
                : read * rewritten;
    if (compared + again > full) {
      return dearer(
          String.format(
              Locale.ROOT,
              "the changes are spread over %.0f%% of its sources' files",
              100 * rewritten));
    }
    return Optional.empty();
  }

  /** The same for a few changed rows that many others are joined to. It may read those few. */
  Optional<String> againstJoinedChanges(Moment now, boolean adds) {
    double most = mostChanged(adds);
    return sum(SourceChanges::tableBytes) > small
            && layout.shareReached(now, false) > most
            && layout.shareReached(now, true) > most
        ? dearer("many rows are joined to the changed ones")
        : Optional.empty();
  }

  private double mostChanged(boolean adds) {
    return adds || !layout.groupsRows() ? MOST_CHANGED_ROWS : MOST_REGROUPED_ROWS;
  }

  /** Whether changing every row of the view costs little beside computing it. */
  boolean viewIsSmall() {
    return view.tableRows() < SMALL_VIEW * sum(SourceChanges::tableRows);
  }

  /** Judges by how many of the view's keys have turned out to be touched. */
  void checkKeys(long keys) {
    double most = layout.groupsRows() ? MOST_TOUCHED_GROUPS : MOST_TOUCHED_KEYS;
    if (keys > 0 && keys > most * view.tableRows() && sum(SourceChanges::tableBytes) > small) {
      throw new NotFollowed(dearer("the changes touch much of the view").get());
    }
  }

  private long sum(ToLongFunction<SourceChanges> measure) {
    return sources.stream().mapToLong(measure).sum();
  }

  private static Optional<String> dearer(String why) {
    return Optional.of("that costs less, as " + why);
  }
}
