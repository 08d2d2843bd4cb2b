package io.hudisql.spark.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Lays a slice's log over batches of its base file, by position, without copying any value. */
final class LogOverlay implements Overlay {
  private final SliceLog log;
  private final MergeRules rules;
  private final StructType columns;

  /** Columns that are in the same runs of the log take their rows from the same places. */
  private final Map<BitSet, Selection> selections = new HashMap<>();

  private final Selection[] selectionOfColumn;
  private final Selection[] distinct;
  private final List<Integer> winners = new ArrayList<>();
  private int entry;

  /**
   * @param columns of the batches: those of the log's records, and then the position
   */
  LogOverlay(SliceLog log, MergeRules rules, StructType columns, int batchRows) {
    this.log = log;
    this.rules = rules;
    this.columns = columns;
    selectionOfColumn = new Selection[columns.length()];
    for (int column = 0; column < columns.length(); column++) {
      BitSet runs = new BitSet();
      for (int run = 0; run < log.runs().size() && column < columns.length() - 1; run++) {
        runs.set(run, log.runs().get(run).hasColumn(column));
      }
      selectionOfColumn[column] =
          selections.computeIfAbsent(runs, key -> new Selection(key, batchRows));
    }
    distinct = selections.values().toArray(new Selection[0]);
  }

  @Override
  public ColumnarBatch apply(ColumnarBatch base, boolean stored) {
    ColumnVector positions = base.column(columns.length() - 1);
    int rows = base.numRows();
    if (rows == 0 || log.position(entry) > positions.getLong(rows - 1)) {
      return base;
    }
    int kept = 0;
    int runStart = 0;
    long changed = log.position(entry);
    for (int row = 0; row < rows; row++) {
      long position = positions.getLong(row);
      if (position < changed) {
        continue;
      }
      while (log.position(entry) < position) {
        entry++;
      }
      if (log.position(entry) == position) {
        boolean survives = resolve(position, base, stored ? row : -1);
        kept = keepBaseRows(runStart, survives ? row + 1 : row, kept);
        runStart = row + 1;
        for (int i = 0; survives && i < winners.size(); i++) {
          for (Selection selection : distinct) {
            selection.takeFromLog(kept - 1, log.run(winners.get(i)), log.row(winners.get(i)));
          }
        }
      }
      changed = log.position(entry);
    }
    return select(base, keepBaseRows(runStart, rows, kept));
  }

  private int keepBaseRows(int from, int to, int kept) {
    for (Selection selection : distinct) {
      selection.takeFromBase(kept, from, to);
    }
    return kept + to - from;
  }

  /**
   * Merges the position's log records among themselves, and the survivor with the base row, as Hudi
   * does. Leaves in {@link #winners} the records to apply in order; false if the row is gone.
   */
  private boolean resolve(long position, ColumnarBatch base, int baseRow) {
    winners.clear();
    boolean deleted = false;
    @Nullable Object @Nullable [] newest = null;
    for (; log.position(entry) == position; entry++) {
      LogRecords run = log.runs().get(log.run(entry));
      boolean delete = rules.isDelete(run, log.row(entry));
      @Nullable Object @Nullable [] ordering = rules.orderingOf(run, log.row(entry));
      if (rules.laterWins(newest, ordering)) {
        newest = ordering;
        deleted = delete;
        if (delete) {
          winners.clear();
        } else {
          winners.add(entry);
        }
      } else if (!delete && !deleted) {
        winners.add(0, entry);
      }
    }
    if (newest != null
        && baseRow >= 0
        && !rules.laterWins(rules.orderingOf(base, baseRow), newest)) {
      winners.clear();
      return true;
    }
    return !deleted;
  }

  private ColumnarBatch select(ColumnarBatch base, int rows) {
    ColumnVector[] vectors = new ColumnVector[columns.length()];
    for (int column = 0; column < vectors.length; column++) {
      Selection selection = selectionOfColumn[column];
      ColumnVector[] sources = new ColumnVector[log.runs().size() + 1];
      Arrays.fill(sources, base.column(column));
      for (int run = selection.runs.nextSetBit(0);
          run >= 0;
          run = selection.runs.nextSetBit(run + 1)) {
        sources[run + 1] = log.runs().get(run).rows().column(column);
      }
      boolean untouched = selection.runs.isEmpty() && rows == base.numRows();
      vectors[column] =
          untouched
              ? base.column(column)
              : new SelectedVector(
                  columns.fields()[column].dataType(), sources, selection.sources, selection.rows);
    }
    return new ColumnarBatch(vectors, rows);
  }

  /** For each output row, its source (0 for the base file, else a run plus 1) and its row there. */
  private static final class Selection {
    final BitSet runs;
    final int[] sources;
    final int[] rows;

    Selection(BitSet runs, int batchRows) {
      this.runs = runs;
      sources = new int[batchRows];
      rows = new int[batchRows];
    }

    void takeFromBase(int output, int from, int to) {
      for (int row = from; row < to; row++) {
        sources[output + row - from] = 0;
        rows[output + row - from] = row;
      }
    }

    void takeFromLog(int output, int run, int row) {
      if (runs.get(run)) {
        sources[output] = run + 1;
        rows[output] = row;
      }
    }
  }
}
