package io.hudisql.spark.difference;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What a table's commits have done since some version, as rows that it has lost and gained. */
public final class SourceChanges {
  /** Where a file's rows are not known. */
  private static final int BYTES_PER_ROW = 20;

  private static final int COUNTED_SLICES = 32;

  private final TableSchema schema;
  private final Snapshot latest;
  private final List<Step> steps = new ArrayList<>();
  private Optional<Snapshot> earlier;
  private long writtenRows;
  private Optional<Set<String>> updated = Optional.of(new HashSet<>());
  private @Nullable List<Slice> slices;
  private @Nullable Long tableRows;

  /** No changes. */
  public SourceChanges(TableSchema schema, Snapshot latest) {
    this.schema = schema;
    this.latest = latest;
    earlier = Optional.of(latest);
  }

  /** Those of these commits. */
  public SourceChanges(TableSchema schema, LaterCommits commits) {
    this(schema, commits.versions.latest());
    if (!commits.before().isPresent() && !commits.runs.isEmpty()) {
      earlier = Optional.empty();
      updated = Optional.empty();
      steps.add(new Step(latest, Collections.emptyList(), latest, slices()));
      writtenRows = tableRows();
      return;
    }
    updated = commits.updated;
    writtenRows = commits.writtenRows;
    Function<HoodieInstant, Snapshot> at =
        version ->
            commits
                .versions
                .at(version)
                .asRemembered()
                .redefined(TableDefinition.from(schema.definition()));
    for (LaterCommits.Run run : commits.runs) {
      Snapshot from = at.apply(run.from.get());
      Snapshot to = at.apply(run.to);
      earlier = steps.isEmpty() ? Optional.of(from) : earlier;
      steps.add(new Step(from, from.slicesOf(run.groups), to, to.slicesOf(run.groups)));
    }
  }

  /** Whether the commits say that no row has come or gone. */
  public boolean onlyUpdates() {
    return updated.isPresent();
  }

  /**
   * False if the commits say that no stored row has another value in this column or meta column.
   */
  public boolean mayChange(String column) {
    boolean isStamp = column.toLowerCase(Locale.ROOT).startsWith("_hoodie_commit_");
    return !isEmpty()
        && (isStamp || updated.map(all -> all.contains(AvroNames.of(column))).orElse(true));
  }

  public boolean isEmpty() {
    return steps.isEmpty();
  }

  public Snapshot latest() {
    return latest;
  }

  /** A version from before the changes, if the table had one. */
  public Optional<Snapshot> earlier() {
    return earlier;
  }

  /** About how many rows were inserted, updated or deleted. */
  public long changedRows() {
    return writtenRows
        + pairs().filter(pair -> pair.later == null).mapToLong(GroupPair::bytes).sum()
            / BYTES_PER_ROW;
  }

  /** The size of the files that {@link #signedRows} reads. */
  public long comparedBytes() {
    return pairs().mapToLong(GroupPair::bytes).sum();
  }

  public long tableBytes() {
    return slices().stream().mapToLong(Slice::bytes).sum();
  }

  /** An estimate. */
  public long tableRows() {
    if (tableRows == null) {
      tableRows = estimateRows();
    }
    return tableRows;
  }

  private long estimateRows() {
    List<Slice> sample = slices().subList(0, Math.min(COUNTED_SLICES, slices().size()));
    SliceFacts facts = new SliceFacts(latest, schema, sample, Collections.emptyList(), true);
    double rows = 0;
    double bytes = 0;
    for (Slice slice : sample) {
      rows += (double) facts.rowCount(slice).orElse(slice.bytes() / BYTES_PER_ROW);
      bytes += (double) slice.bytes();
    }
    return Math.round(rows * tableBytes() / Math.max(1, bytes));
  }

  private List<Slice> slices() {
    if (slices == null) {
      slices = latest.slices(partition -> true);
    }
    return slices;
  }

  private Stream<GroupPair> pairs() {
    return steps.stream().flatMap(step -> step.pairs.stream());
  }

  /** In these columns and then a sign. Rows whose signs cancel are mostly left out. */
  public JavaRDD<InternalRow> signedRows(SparkSession session, StructType columns) {
    Comparisons comparisons = new Comparisons();
    for (Step step : steps) {
      SliceReader ofEarlier = new SliceReader(step.from, schema, columns, Collections.emptyList());
      SliceReader ofLater = new SliceReader(step.to, schema, columns, Collections.emptyList());
      step.pairs.forEach(
          pair ->
              comparisons.add(
                  pair,
                  ofEarlier,
                  ofLater,
                  (from, to) -> new SliceDifference(to.columns(), from.whole(), to.whole())));
    }
    return comparisons.rows(session, latest);
  }

  /** Two versions, and the file groups that commits between them have touched. */
  private static final class Step {
    final Snapshot from;
    final Snapshot to;
    final List<GroupPair> pairs;

    Step(Snapshot from, List<Slice> earlier, Snapshot to, List<Slice> later) {
      this.from = from;
      this.to = to;
      pairs = GroupPair.of(earlier, later);
    }
  }
}
