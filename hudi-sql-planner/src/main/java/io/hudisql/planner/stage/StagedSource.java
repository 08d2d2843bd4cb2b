package io.hudisql.planner.stage;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.HashFilter;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.Plans;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * A statement's source, evaluated once. Each row has an id that rises in the source's order. In a
 * rehearsal it is taken to have rows of any values, and the size that Spark expects.
 */
public final class StagedSource implements AutoCloseable {
  /** For so few tasks to read all the rows, and each pick its own, costs less than a shuffle. */
  private static final int MOST_REREADERS = 4;

  /** Such a task fetches the parts one after another. */
  private static final int MOST_REREAD_PARTS = 16;

  private final SparkSession session;
  private final List<Attribute> output;
  private final List<DataType> summarized;
  private final int[] summarizedOrdinals;
  private final Staged<Summary> staged;
  private final boolean unread;
  private final long bytes;

  /** Rows that are only held, and joined with no target. */
  public StagedSource(Queries queries, LogicalPlan source, List<Attribute> columns) {
    this(
        queries,
        source,
        columns,
        Collections.emptyList(),
        Collections.emptyList(),
        Collections.emptyList());
  }

  /**
   * @param columns those of the source to keep, which lead each staged row
   * @param summarize expressions whose values will prune the target
   * @param identity expressions that {@link #identityRepeats} judges by; none if it is not needed
   * @param filtered expressions that {@link #filter} judges by; none if it is not needed
   */
  public StagedSource(
      Queries queries,
      LogicalPlan source,
      List<Attribute> columns,
      List<Expression> summarize,
      List<Expression> identity,
      List<Expression> filtered) {
    session = queries.session();
    List<NamedExpression> kept = new ArrayList<>(columns);
    int[] ordinals = new int[summarize.size()];
    summarizedOrdinals = ordinals;
    for (int i = 0; i < ordinals.length; i++) {
      Expression value = summarize.get(i);
      ordinals[i] =
          IntStream.range(0, columns.size())
              .filter(column -> columns.get(column).semanticEquals(value))
              .findFirst()
              .orElse(kept.size());
      if (ordinals[i] == kept.size()) {
        kept.add(Exprs.alias(value, "summarized"));
      }
    }
    kept.add(Exprs.alias(hashOf(filtered), "filtered"));
    kept.add(Exprs.alias(hashOf(identity), "identity"));
    kept.add(Exprs.alias(Exprs.rowId(), "_source_row"));
    output = kept.stream().map(NamedExpression::toAttribute).collect(Collectors.toList());
    summarized = summarize.stream().map(Expression::dataType).collect(Collectors.toList());
    List<DataType> types = summarized;
    boolean hashed = !identity.isEmpty();
    boolean filters = !filtered.isEmpty();
    LogicalPlan query = Plans.project(kept, source);
    staged =
        new Staged<>(
            queries.rows(query, Execution.LINE::rows),
            tasks -> new Summary(ordinals, types, hashed, filters, tasks));
    unread = queries.areRehearsed();
    bytes =
        unread
            ? expectedBytes(query)
            : staged.summaries().stream().mapToLong(summary -> summary.bytes).sum();
  }

  private static Expression hashOf(List<Expression> values) {
    return values.isEmpty() ? Exprs.literal(0L, DataTypes.LongType) : Exprs.hash(values);
  }

  private long expectedBytes(LogicalPlan query) {
    return (long) Plans.prepare(session, query).optimizedPlan().stats().sizeInBytes().doubleValue();
  }

  public Attribute id() {
    return output.get(output.size() - 1);
  }

  public boolean hasMoreRowsThan(long count) {
    return unread || rowCount() > count;
  }

  public long rowCount() {
    return unread
        ? bytes / (Long.BYTES * (output.size() + 1L))
        : staged.summaries().stream().mapToLong(summary -> summary.rows).sum();
  }

  public long bytes() {
    return bytes;
  }

  /** A condition that {@code other} passes wherever it equals a summarized value of some row. */
  public Expression covering(int index, Expression other, boolean nullSafe) {
    List<ValueSummary> values =
        staged.summaries().stream()
            .map(summary -> summary.values.get(index))
            .collect(Collectors.toList());
    return unread
        ? Exprs.TRUE
        : ValueSummary.merge(summarized.get(index), values).covering(other, nullSafe);
  }

  /**
   * A condition that holds wherever these equal some row's filtered values, and seldom elsewhere.
   */
  public Expression filter(List<Expression> others) {
    return KeyHashes.filter(
            staged.summaries().stream().map(summary -> summary.keys).collect(Collectors.toList()))
        .<Expression>map(bits -> new HashFilter(Exprs.hash(others), bits))
        .orElse(Exprs.TRUE);
  }

  /** False only if no two rows have the same identity. */
  public boolean identityRepeats() {
    int fields = output.size();
    long offset = UnsafeRow.calculateBitSetWidthInBytes(fields) + 8L * (fields - 2);
    List<Numbers> hashes =
        staged.summaries().stream().map(summary -> summary.hashes).collect(Collectors.toList());
    return Repeats.find(
                hashes,
                staged::blocks,
                (record, hash) ->
                    hash.accept(Platform.getLong(record.base(), record.offset() + offset)))
            .surplus()
        > 0;
  }

  public LogicalPlan plan() {
    return without(new Roaring64NavigableMap());
  }

  /** The rows whose ids are not among these. */
  public LogicalPlan without(Roaring64NavigableMap ids) {
    return Constructors.LINE.ofRows(session, output, rows(staged.blocks(), ids), bytes());
  }

  /** Chooses a row's task from its summarized values. */
  public interface Placement extends Serializable {
    int ANY_TASK = -1;

    int taskOf(IntFunction<@Nullable Object> summarizedValues);
  }

  /** The rows, each moved to the task that the placement names. */
  public LogicalPlan placed(Placement placement, int tasks) {
    return Constructors.LINE.ofRows(session, output, placedRows(placement, tasks), bytes());
  }

  public JavaRDD<InternalRow> rowsInOneTask() {
    return placedRows(values -> 0, 1);
  }

  private JavaRDD<InternalRow> placedRows(Placement placement, int tasks) {
    int fields = output.size();
    int[] ordinals = summarizedOrdinals;
    List<DataType> types = summarized;
    BlockShuffle.Routers routers =
        () -> {
          UnsafeRow row = new UnsafeRow(fields);
          IntFunction<@Nullable Object> values =
              index ->
                  row.isNullAt(ordinals[index]) ? null : row.get(ordinals[index], types.get(index));
          return record -> {
            row.pointTo(record.base(), record.offset(), record.length());
            int task = placement.taskOf(values);
            // Runs of neighbours stay together, so that new rows keep their order in files.
            return task != Placement.ANY_TASK
                ? task
                : Math.floorMod(Long.hashCode(row.getLong(fields - 1) >> 14), tasks);
          };
        };
    JavaRDD<byte[]> blocks = staged.blocks();
    int parts = blocks.getNumPartitions();
    // An empty source may have no part, and then only a shuffle gives each task its side.
    if (tasks <= MOST_REREADERS && parts > 0 && parts <= MOST_REREAD_PARTS) {
      return Jobs.map(
          Collections.nCopies(tasks, blocks.coalesce(1)).stream().reduce(JavaRDD::union).get(),
          (task, all) -> {
            BlockShuffle.Router router = routers.create();
            return rows(all, fields, (record, id) -> router.taskOf(record) == task);
          });
    }
    return rows(BlockShuffle.send(blocks, tasks, routers), new Roaring64NavigableMap());
  }

  public JavaRDD<InternalRow> rows() {
    return rows(staged.blocks(), new Roaring64NavigableMap());
  }

  private JavaRDD<InternalRow> rows(JavaRDD<byte[]> records, Roaring64NavigableMap excluded) {
    int fields = output.size();
    boolean all = excluded.isEmpty();
    return Jobs.map(
        records,
        (task, blocks) -> rows(blocks, fields, (record, id) -> all || !excluded.contains(id)));
  }

  private interface RowChoice {
    boolean takes(Block.Cursor record, long id);
  }

  private static Iterator<InternalRow> rows(Iterator<byte[]> blocks, int fields, RowChoice choice) {
    Block.Cursor cursor = new Block.Cursor(blocks);
    UnsafeRow row = new UnsafeRow(fields);
    return Producer.<InternalRow>of(
        () -> {
          while (cursor.next()) {
            row.pointTo(cursor.base(), cursor.offset(), cursor.length());
            if (choice.takes(cursor, row.getLong(fields - 1))) {
              return row;
            }
          }
          return null;
        });
  }

  @Override
  public void close() {
    staged.close();
  }

  private static final class Summary implements Staged.Packer<Summary>, Serializable {
    private static final long serialVersionUID = 1L;

    final int[] ordinals;
    final List<DataType> types;
    final List<ValueSummary> values;
    final boolean hashed;
    final Numbers hashes;
    final boolean filters;
    final KeyHashes keys;
    long rows;
    long bytes;

    Summary(int[] ordinals, List<DataType> types, boolean hashed, boolean filters, int tasks) {
      this.ordinals = ordinals;
      this.types = types;
      this.values = types.stream().map(ValueSummary::new).collect(Collectors.toList());
      this.hashed = hashed;
      this.hashes = new Numbers(tasks);
      this.filters = filters;
      this.keys = new KeyHashes(tasks);
    }

    @Override
    public void add(UnsafeRow row, Block block) {
      long offset = block.add(row.getSizeInBytes());
      row.writeToMemory(block.bytes(), offset);
      rows++;
      bytes += row.getSizeInBytes();
      for (int i = 0; i < ordinals.length; i++) {
        values.get(i).add(row.isNullAt(ordinals[i]) ? null : row.get(ordinals[i], types.get(i)));
      }
      if (hashed) {
        hashes.add(row.getLong(row.numFields() - 2));
      }
      if (filters) {
        keys.add(row.getLong(row.numFields() - 3));
      }
    }

    @Override
    public Summary summary() {
      return this;
    }
  }
}
