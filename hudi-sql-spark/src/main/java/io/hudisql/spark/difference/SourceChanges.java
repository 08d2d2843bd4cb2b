package io.hudisql.spark.difference;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.scan.ScanTasks;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.collection.FlatteningIterator;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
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
        + pairs().filter(pair -> pair.later == null).mapToLong(Pair::bytes).sum() / BYTES_PER_ROW;
  }

  /** The size of the files that {@link #signedRows} reads. */
  public long comparedBytes() {
    return pairs().mapToLong(Pair::bytes).sum();
  }

  public long tableBytes() {
    return slices().stream().mapToLong(Slice::bytes).sum();
  }

  /** An estimate. */
  public long tableRows() {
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

  private Stream<Pair> pairs() {
    return steps.stream().flatMap(step -> step.pairs.stream());
  }

  /** In these columns and then a sign. Rows whose signs cancel are mostly left out. */
  public JavaRDD<InternalRow> signedRows(SparkSession session, StructType columns) {
    // A group is compared by one task, and small ones beside it are not worth another.
    long taskBytes =
        Math.max(
            2 * ScanTasks.taskBytes(session, comparedBytes() / 2),
            pairs().mapToLong(Pair::bytes).max().orElse(0) * 5 / 4);
    List<Comparison> comparisons = new ArrayList<>();
    for (Step step : steps) {
      SliceReader ofEarlier = new SliceReader(step.from, schema, columns, Collections.emptyList());
      SliceReader ofLater = new SliceReader(step.to, schema, columns, Collections.emptyList());
      step.pairs.forEach(pair -> comparisons.add(new Comparison(pair, ofEarlier, ofLater)));
    }
    List<List<Comparison>> tasks =
        ScanTasks.pack(comparisons, comparison -> comparison.pair.bytes(), taskBytes);
    Broadcast<SharedConf> conf = SharedConf.broadcast(session, latest.handle().conf());
    return Jobs.map(
        Sessions.context(session).parallelize(tasks, Math.max(1, tasks.size())),
        (task, own) ->
            new FlatteningIterator<>(
                new MappingIterator<>(
                    (own.hasNext() ? own.next() : Collections.<Comparison>emptyList()).iterator(),
                    comparison -> comparison.rows(conf.value().get()))));
  }

  /** Two versions, and the file groups that commits between them have touched. */
  private static final class Step {
    final Snapshot from;
    final Snapshot to;
    final List<Pair> pairs = new ArrayList<>();

    Step(Snapshot from, List<Slice> earlier, Snapshot to, List<Slice> later) {
      this.from = from;
      this.to = to;
      Map<HoodieFileGroupId, Slice> unpaired = new LinkedHashMap<>();
      earlier.forEach(slice -> unpaired.put(slice.group(), slice));
      later.forEach(slice -> pairs.add(new Pair(unpaired.remove(slice.group()), slice)));
      unpaired.values().forEach(slice -> pairs.add(new Pair(slice, null)));
    }
  }

  private static final class Pair implements Serializable {
    private static final long serialVersionUID = 1L;

    final @Nullable Slice earlier;
    final @Nullable Slice later;

    Pair(@Nullable Slice earlier, @Nullable Slice later) {
      this.earlier = earlier;
      this.later = later;
    }

    long bytes() {
      return (earlier == null ? 0 : earlier.bytes()) + (later == null ? 0 : later.bytes());
    }
  }

  private static final class Comparison implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Pair pair;
    private final SliceReader ofEarlier;
    private final SliceReader ofLater;

    Comparison(Pair pair, SliceReader ofEarlier, SliceReader ofLater) {
      this.pair = pair;
      this.ofEarlier = ofEarlier;
      this.ofLater = ofLater;
    }

    Iterator<InternalRow> rows(Configuration conf) {
      try {
        return new SliceDifference(
            ofLater.output(),
            SliceRows.rows(ofEarlier, pair.earlier, conf),
            SliceRows.rows(ofLater, pair.later, conf));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
