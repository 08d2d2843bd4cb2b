package io.hudisql.spark.read;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Lays a slice's log over batches of its base file, by position. Batches of our own decoder are
 * changed in place, and others get a view. No text is copied.
 */
final class LogOverlay implements Overlay {
  private final SliceLog log;
  private final MergeRules rules;
  private final StructType columns;
  private final boolean logIsDecoded;

  /** Columns that are in the same runs of the log take their rows from the same places. */
  private final Map<BitSet, Selection> selections = new HashMap<>();

  private final @Nullable Selection[] selectionOfColumn;
  private final int batchRows;
  private final BitSet gone = new BitSet();

  /** The entries to apply to the batch, in order, and the row of each. */
  private int[] winners = new int[16];

  private int[] rowOfWinner = new int[16];
  private int winnerCount;
  private int[] kept = {};
  private int entry;

  /**
   * @param columns of the batches: those of the log's records, and then the position
   */
  LogOverlay(SliceLog log, MergeRules rules, StructType columns, int batchRows) {
    this.log = log;
    this.rules = rules;
    this.columns = columns;
    this.batchRows = batchRows;
    selectionOfColumn = new Selection[columns.length()];
    logIsDecoded = log.runs().stream().allMatch(run -> run.isDeletes() || isDecoded(run.rows()));
  }

  private static boolean isDecoded(ColumnarBatch batch) {
    return batch.numCols() == 0 || batch.column(0) instanceof DecodedVector;
  }

  @Override
  public ColumnarBatch apply(ColumnarBatch base, boolean stored) {
    ColumnVector positions = base.column(columns.length() - 1);
    int rows = base.numRows();
    long last = rows == 0 ? -1 : positions.getLong(rows - 1);
    winnerCount = 0;
    gone.clear();
    for (int row = 0; log.position(entry) <= last; ) {
      long position = log.position(entry);
      row = firstFrom(position, positions, row, rows);
      if (positions.getLong(row) > position) {
        entry++;
      } else if (!resolve(position, base, row, stored)) {
        gone.set(row);
      }
    }
    if (winnerCount == 0 && gone.isEmpty()) {
      return base;
    }
    int left = gone.isEmpty() ? rows : listKept(rows);
    return logIsDecoded && isDecoded(base) ? patch(base, left) : select(base, left);
  }

  /** The first row from {@code from} on whose position is at least this one. There is one. */
  private static int firstFrom(long position, ColumnVector positions, int from, int rows) {
    int low = from;
    int high = (int) Math.min(rows - 1, from + Math.max(0, position - positions.getLong(from)));
    if (positions.getLong(high) == position) {
      return high;
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (positions.getLong(middle) < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Merges the position's log records among themselves, and the survivor with the base row, as Hudi
   * does. Adds to {@link #winners} the records to apply in order; false if the row is gone.
   */
  private boolean resolve(long position, ColumnarBatch base, int row, boolean stored) {
    int first = winnerCount;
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
          winnerCount = first;
        } else {
          addWinner(winnerCount, row);
        }
      } else if (!delete && !deleted) {
        addWinner(first, row);
      }
    }
    if (newest != null && stored && !rules.laterWins(rules.orderingOf(base, row), newest)) {
      winnerCount = first;
      return true;
    }
    return !deleted;
  }

  private void addWinner(int place, int row) {
    if (winnerCount == winners.length) {
      winners = Arrays.copyOf(winners, 2 * winnerCount);
      rowOfWinner = Arrays.copyOf(rowOfWinner, 2 * winnerCount);
    }
    System.arraycopy(winners, place, winners, place + 1, winnerCount - place);
    winners[place] = entry;
    rowOfWinner[winnerCount++] = row;
  }

  private int listKept(int rows) {
    if (kept.length < rows) {
      kept = new int[batchRows];
    }
    int count = 0;
    int row = 0;
    while (row < rows) {
      int next = gone.nextSetBit(row);
      for (int end = next < 0 ? rows : next; row < end; row++) {
        kept[count++] = row;
      }
      row++;
    }
    return count;
  }

  private ColumnarBatch patch(ColumnarBatch base, int left) {
    for (int i = 0; i < winnerCount; i++) {
      LogRecords run = log.runs().get(log.run(winners[i]));
      int logRow = log.row(winners[i]);
      for (int column = 0; column < base.numCols() - 1; column++) {
        if (run.hasColumn(column)) {
          ((DecodedVector) base.column(column))
              .set(rowOfWinner[i], (DecodedVector) run.rows().column(column), logRow);
        }
      }
    }
    for (int column = 0; left < base.numRows() && column < base.numCols(); column++) {
      ((DecodedVector) base.column(column)).keep(kept, left);
    }
    base.setNumRows(left);
    return base;
  }

  private ColumnarBatch select(ColumnarBatch base, int left) {
    Selection[] chosen = new Selection[columns.length()];
    Arrays.setAll(chosen, this::selectionOf);
    selections.values().forEach(selection -> selection.fill(base.numRows(), left));
    ColumnVector[] vectors = new ColumnVector[columns.length()];
    for (int column = 0; column < vectors.length; column++) {
      Selection selection = chosen[column];
      ColumnVector[] sources = new ColumnVector[log.runs().size() + 1];
      Arrays.fill(sources, base.column(column));
      for (int run = selection.runs.nextSetBit(0);
          run >= 0;
          run = selection.runs.nextSetBit(run + 1)) {
        sources[run + 1] = log.runs().get(run).rows().column(column);
      }
      boolean untouched = selection.runs.isEmpty() && left == base.numRows();
      vectors[column] =
          untouched
              ? base.column(column)
              : new SelectedVector(
                  columns.fields()[column].dataType(), sources, selection.sources, selection.rows);
    }
    return new ColumnarBatch(vectors, left);
  }

  private Selection selectionOf(int column) {
    Selection known = selectionOfColumn[column];
    if (known == null) {
      BitSet runs = new BitSet();
      for (int run = 0; run < log.runs().size() && column < columns.length() - 1; run++) {
        runs.set(run, log.runs().get(run).hasColumn(column));
      }
      known = selections.computeIfAbsent(runs, Selection::new);
      selectionOfColumn[column] = known;
    }
    return known;
  }

  /** For each output row, its source (0 for the base file, else a run plus 1) and its row there. */
  private final class Selection {
    final BitSet runs;
    final int[] sources = new int[batchRows];
    final int[] rows = new int[batchRows];

    Selection(BitSet runs) {
      this.runs = runs;
    }

    void fill(int baseRows, int left) {
      for (int row = 0; row < baseRows; row++) {
        sources[row] = 0;
        rows[row] = row;
      }
      for (int i = 0; i < winnerCount; i++) {
        if (runs.get(log.run(winners[i]))) {
          sources[rowOfWinner[i]] = log.run(winners[i]) + 1;
          rows[rowOfWinner[i]] = log.row(winners[i]);
        }
      }
      for (int row = 0; left < baseRows && row < left; row++) {
        sources[row] = sources[kept[row]];
        rows[row] = rows[kept[row]];
      }
    }
  }
}
