package io.hudisql.planner.stage;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.ChangeSummary.Tally;
import io.hudisql.table.write.InsertGroup;
import io.hudisql.table.write.RowCounts;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** All the row changes of one attempt, from one query or a few. */
public final class StagedChanges implements AutoCloseable {
  private final Queries queries;
  private final ChangeFormat format;
  private final List<Staged<ChangeSummary>> staged = new ArrayList<>();
  private @Nullable Repeats repeatedKeyHashes;

  public StagedChanges(Queries queries, ChangeFormat format) {
    this.queries = queries;
    this.format = format;
  }

  public ChangeFormat format() {
    return format;
  }

  /** Runs a query that ends in the expression payload. */
  public void add(LogicalPlan payload) {
    stage(queries.rows(payload, Execution.LINE::rows), false);
  }

  /** Runs such a query over a join whose two sides are already in matching tasks. */
  public void addCoLocated(LogicalPlan payload) {
    stage(queries.rows(payload, Execution.LINE::rowsOfCoLocatedJoin), false);
  }

  /** Runs such a query over matched rows only, and returns the ids of their source rows. */
  public Roaring64NavigableMap addMatched(LogicalPlan payload) {
    Roaring64NavigableMap matched = new Roaring64NavigableMap();
    stage(queries.rows(payload, Execution.LINE::rows), true)
        .summaries()
        .forEach(task -> matched.or(task.matchedSourceRows));
    return matched;
  }

  private Staged<ChangeSummary> stage(JavaRDD<InternalRow> payload, boolean listsMatches) {
    ChangeFormat shared = format;
    Staged<ChangeSummary> query =
        new Staged<>(payload, tasks -> new ChangePacker(shared, listsMatches, tasks));
    staged.add(query);
    repeatedKeyHashes = null;
    return query;
  }

  /**
   * Stages the new rows again, once they are checked, in the order in which they are to fill files.
   * Sorting the statement's source would evaluate it twice.
   *
   * @param sort gets the payload's rows, with a number for the partition as {@link Outcome#SLICE}
   */
  public void reorderNewRows(UnaryOperator<LogicalPlan> sort) {
    List<Staged<ChangeSummary>> earlier = new ArrayList<>(staged);
    add(sort.apply(newRows(Exprs.attributes(format.valueColumns().asNullable()))));
    for (Staged<ChangeSummary> query : earlier) {
      query.summaries().forEach(ChangeSummary::forgetNewRows);
      if (query.summaries().stream().allMatch(task -> task.bySlice.isEmpty())) {
        staged.remove(query);
        query.close();
      }
    }
  }

  /** Stages a query over the new rows, whose columns it knows as these, in place of all changes. */
  public void replace(List<Attribute> values, UnaryOperator<LogicalPlan> query) {
    List<Staged<ChangeSummary>> earlier = new ArrayList<>(staged);
    add(query.apply(newRows(values)));
    staged.removeAll(earlier);
    earlier.forEach(Staged::close);
  }

  private LogicalPlan newRows(List<? extends Attribute> values) {
    Map<InsertGroup, Integer> numbers = new HashMap<>();
    byGroup().keySet().forEach(group -> numbers.put(group, numbers.size()));
    int[][] groups =
        each(task -> task.groups.stream().mapToInt(numbers::get).toArray()).toArray(new int[0][]);
    int fields = format.fields;
    JavaRDD<InternalRow> rows =
        Jobs.map(
            blocks(),
            (task, blocks) -> newRows(new Block.Cursor(blocks), new Change(fields), groups[task]));
    List<Attribute> output =
        new ArrayList<>(Exprs.attributes(Outcome.columnsWith(new StructType())));
    output.addAll(values);
    return Constructors.LINE.ofRows(queries.session(), output, rows, Long.MAX_VALUE);
  }

  private static Iterator<InternalRow> newRows(Block.Cursor cursor, Change change, int[] groups) {
    return Producer.of(
        () -> {
          while (cursor.next()) {
            if (change.at(cursor).isInsert()) {
              UnsafeRow row = change.row().copy();
              Outcome outcome =
                  change.kind() == Change.INSERT ? Outcome.INSERT_ABSENT : Outcome.INSERT;
              row.setInt(Outcome.OUTCOME, outcome.code());
              row.setInt(Outcome.SLICE, groups[change.group()]);
              row.setNullAt(Outcome.SOURCE_ROW);
              return row;
            }
          }
          return null;
        });
  }

  /** One for each partition of {@link #blocks()}. */
  public List<ChangeSummary> tasks() {
    return staged.stream()
        .flatMap(query -> query.summaries().stream())
        .collect(Collectors.toList());
  }

  public JavaRDD<byte[]> blocks() {
    return staged.stream()
        .map(Staged::blocks)
        .reduce(JavaRDD::union)
        .orElseGet(() -> Sessions.context(queries.session()).emptyRDD());
  }

  public RowCounts counts() {
    RowCounts counts = RowCounts.NONE;
    for (ChangeSummary task : tasks()) {
      counts = counts.plus(new RowCounts(task.updated, task.deleted, task.inserted, task.skipped));
    }
    return counts;
  }

  public SortedMap<Integer, Tally> bySlice() {
    SortedMap<Integer, Tally> all = new TreeMap<>();
    tasks()
        .forEach(
            task -> task.bySlice.forEach((slice, tally) -> all.merge(slice, tally, Tally::sum)));
    return all;
  }

  public Map<InsertGroup, Tally> byGroup() {
    Map<InsertGroup, Tally> all = new LinkedHashMap<>();
    for (ChangeSummary task : tasks()) {
      for (int group = 0; group < task.groups.size(); group++) {
        all.merge(task.groups.get(group), task.byGroup.get(group), Tally::sum);
      }
    }
    return all;
  }

  /** The partitions that get a row whose key must still be looked for. */
  public Set<String> uncheckedPartitions() {
    return byGroup().entrySet().stream()
        .filter(group -> group.getValue().isUnchecked())
        .map(group -> group.getKey().partition())
        .collect(Collectors.toSet());
  }

  /** A condition that holds wherever {@code stored} equals that field of some unchecked key. */
  public Expression coveringUncheckedKeys(int field, Expression stored) {
    // No keys were noted for an empty table, yet a racing writer may bring any of them.
    return format.tableHasRows
        ? ValueSummary.merge(
                format.schema.keys().get(field).type(), each(task -> task.uncheckedKeys.get(field)))
            .covering(stored, true)
        : Exprs.TRUE;
  }

  public boolean hasAmbiguousKeys() {
    return tasks().stream().anyMatch(task -> task.ambiguousKeys);
  }

  /** The hashes of the new keys, sorted, if they are few. */
  public Optional<long[]> keyHashes() {
    return Numbers.sorted(each(task -> task.keyHashes));
  }

  public Repeats repeatedKeyHashes() {
    if (repeatedKeyHashes == null) {
      repeatedKeyHashes =
          repeats(
              task -> task.keyHashes,
              (change, number) -> {
                if (change.isInsert()) {
                  number.accept(change.address());
                }
              });
    }
    return repeatedKeyHashes;
  }

  /** The stored rows that more than one change is for. */
  public Repeats repeatedTargets() {
    return repeats(
        task -> task.addresses,
        (change, number) -> {
          if (change.kind() < Change.SKIPPED) {
            number.accept(change.address());
          }
        });
  }

  /** Whether one source row has matched several stored rows. */
  public boolean sourceRowRepeats() {
    return repeats(
                task -> task.sourceRows,
                (change, number) -> {
                  if (change.sourceRow() >= 0) {
                    number.accept(change.sourceRow());
                  }
                })
            .surplus()
        > 0;
  }

  private interface NumberOfChange extends Serializable {
    void read(Change change, LongConsumer number);
  }

  private Repeats repeats(Function<ChangeSummary, Numbers> kept, NumberOfChange reader) {
    return Repeats.find(
        each(kept),
        this::blocks,
        (record, number) -> reader.read(new Change(0).at(record), number));
  }

  /** Picks some values of a change. */
  public interface Columns extends Serializable {
    Object[] of(Change change);
  }

  /** A row for each change of one kind. */
  public JavaRDD<InternalRow> rows(int kind, Columns columns) {
    int fields = format.fields;
    return blocks()
        .mapPartitions(
            blocks -> {
              Block.Cursor cursor = new Block.Cursor(blocks);
              Change change = new Change(fields);
              return Producer.<InternalRow>of(
                  () -> {
                    while (cursor.next()) {
                      if (change.at(cursor).kind() == kind) {
                        return new GenericInternalRow(columns.of(change));
                      }
                    }
                    return null;
                  });
            });
  }

  private <T> List<T> each(Function<ChangeSummary, T> part) {
    return tasks().stream().map(part).collect(Collectors.toList());
  }

  @Override
  public void close() {
    staged.forEach(Staged::close);
    staged.clear();
    repeatedKeyHashes = null;
  }
}
