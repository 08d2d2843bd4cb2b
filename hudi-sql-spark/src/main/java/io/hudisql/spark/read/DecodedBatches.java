package io.hudisql.spark.read;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ChunkReaders;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file's rows by our own decoder. The columns that tests need are decoded first, and the
 * others only for the rows that pass.
 */
final class DecodedBatches implements Batches {
  /** A test that passes nearly all rows of a batch is left out of this many next ones. */
  private static final int RESTING_BATCHES = 15;

  private final StoredParquet file;
  private final StructType wanted;
  private final List<StoredColumn> columns;
  private final Iterator<BlockMetaData> rowGroups;
  private final Sieve sieve;
  private final ChunkReaders readers;
  private final Map<BlockMetaData, Long> firstPositions = new HashMap<>();
  private final Map<ColumnFilter, StoredColumn> tested = new HashMap<>();
  private final ColumnVector[] vectors;
  private final @Nullable DecodedVector positions;
  private final int[] everyRow;
  private final int[] chosenRows;
  private final int[] kept;
  private final boolean[] verdicts;
  private final boolean[] isRead;
  private @Nullable RowGroupPlan plan;
  private int[] rests = {};
  private long firstPosition;
  private long rowsGiven;
  private long firstWanted;
  private long endOfWanted = Long.MAX_VALUE;

  /** Then its batches end with their pages, so that the other file's do at the same rows. */
  private boolean isCompared;

  private Sieve replaced = Sieve.NONE;

  /**
   * @param wanted the names by which tests know the columns, and then perhaps the position
   */
  DecodedBatches(
      StoredParquet file,
      StructType wanted,
      List<StoredColumn> columns,
      List<BlockMetaData> rowGroups,
      Sieve sieve,
      int batchRows,
      Configuration conf) {
    this.file = file;
    this.wanted = wanted;
    this.columns = columns;
    this.rowGroups = rowGroups.iterator();
    this.sieve = sieve;
    readers = new ChunkReaders(conf);
    long position = 0;
    for (BlockMetaData rowGroup : file.footer().getBlocks()) {
      firstPositions.put(rowGroup, position);
      position += rowGroup.getRowCount();
    }
    RowFilter.allOf(sieve.tests)
        .leaves()
        .forEach(
            leaf ->
                leaf.column()
                    .find(wanted, columns::get, StoredColumn::field)
                    .ifPresent(column -> tested.put(leaf, column)));
    positions =
        wanted.length() > columns.size() ? new DecodedVector(DataTypes.LongType, batchRows) : null;
    vectors = new ColumnVector[wanted.length()];
    Arrays.setAll(vectors, i -> i < columns.size() ? columns.get(i).vector : positions);
    everyRow = new int[batchRows];
    Arrays.setAll(everyRow, row -> row);
    int testedRows = sieve.tests.isEmpty() ? 0 : batchRows;
    chosenRows = new int[testedRows];
    kept = new int[testedRows];
    verdicts = new boolean[testedRows];
    isRead = new boolean[columns.size()];
  }

  /** Gives only the rows from one position up to another. */
  DecodedBatches between(long first, long end) {
    firstWanted = first;
    endOfWanted = end;
    return this;
  }

  @Override
  public @Nullable ColumnarBatch next() throws IOException {
    try {
      for (RowGroupPlan left = unfinished(); left != null; left = unfinished()) {
        long[] run =
            left.rows.take(isCompared ? Math.min(everyRow.length, fetch(left)) : everyRow.length);
        int count = read(left.tests, run[0], (int) (run[1] - run[0]));
        if (count > 0) {
          rowsGiven += count;
          return new ColumnarBatch(vectors, count);
        }
      }
      return null;
    } catch (IOException | RuntimeException failure) {
      throw file.file().explain(failure);
    }
  }

  /** The row group that has the next row. */
  private @Nullable RowGroupPlan unfinished() throws IOException {
    while (plan == null || plan.rows.isEmpty()) {
      if (!rowGroups.hasNext() || rowsGiven >= sieve.limit) {
        return null;
      }
      enter(rowGroups.next());
    }
    return plan;
  }

  @Override
  public Optional<DecodedBatches> decoder() {
    return Optional.of(this);
  }

  /** Names the positions, ascending, for which a log has records. */
  DecodedBatches beneath(long[] logged) {
    replaced = Sieve.NONE.sparing(logged);
    return this;
  }

  /**
   * Moves both past their next rows for as long as those lie in equal pages, which it does not
   * decode. Both must read all rows, with the same first columns. Only those are compared.
   */
  void skipEqual(DecodedBatches other) {
    if (!beginComparing() || !other.beginComparing()) {
      return;
    }
    for (long rows; (rows = Math.min(skippable(), other.skippable())) > 0; ) {
      RowRuns own = Objects.requireNonNull(plan).rows;
      RowRuns theirs = Objects.requireNonNull(other.plan).rows;
      try {
        for (int i = 0; i < Math.min(columns.size(), other.columns.size()); i++) {
          if (!columns.get(i).isLike(own.first(), other.columns.get(i), theirs.first())) {
            return;
          }
        }
      } catch (IOException | RuntimeException failure) {
        throw file.file().explain(failure);
      }
      own.take(rows);
      theirs.take(rows);
    }
  }

  /** It is too late once a page has been read and not kept. */
  private boolean beginComparing() {
    isCompared |= plan == null;
    return isCompared;
  }

  /** How many of the next rows are in one page of each column, and have no log record. */
  private long skippable() {
    try {
      RowGroupPlan left = unfinished();
      if (left == null) {
        return 0;
      }
      long position = firstPosition + left.rows.first();
      int logged = replaced.firstSpared(position);
      return Math.min(
          fetch(left),
          logged < replaced.spared.length ? replaced.spared[logged] - position : Long.MAX_VALUE);
    } catch (IOException | RuntimeException failure) {
      throw file.file().explain(failure);
    }
  }

  /** Fetches the next row's pages, and says how many rows from it on are in no others. */
  private long fetch(RowGroupPlan left) throws IOException {
    long rows = left.rows.firstLength();
    for (StoredColumn column : columns) {
      rows = Math.min(rows, column.fetch(left.rows.first()));
    }
    return rows;
  }

  private void enter(BlockMetaData rowGroup) throws IOException {
    if (plan != null) {
      plan.close();
    }
    firstPosition = Objects.requireNonNull(firstPositions.get(rowGroup));
    plan = new RowGroupPlan(file, rowGroup, firstPosition, sieve, tested);
    long first = Math.max(0, firstWanted - firstPosition);
    long rows = Math.min(rowGroup.getRowCount(), endOfWanted - firstPosition) - first;
    plan.choose(
        first, first + (sieve.tests.isEmpty() ? Math.min(rows, sieve.limit - rowsGiven) : rows));
    rests = new int[plan.tests.size()];
    if (!plan.rows.isEmpty()) {
      plan.open(columns, readers);
    }
  }

  /** Fills the vectors with those of these rows that pass, and says how many that is. */
  private int read(List<RowFilter> tests, long first, int length) throws IOException {
    Arrays.fill(isRead, false);
    int[] rows = everyRow;
    int count = length;
    for (int i = 0; i < rests.length && count > 0; i++) {
      if (rests[i]-- > 0) {
        continue;
      }
      int passed = test(tests.get(i), first, rows, count);
      if (passed < count - count / 8) {
        narrow(rows, passed);
        rows = chosenRows;
        count = passed;
      } else if (count > everyRow.length / 8) {
        rests[i] = RESTING_BATCHES;
      }
    }
    for (int column = 0; column < isRead.length && count > 0; column++) {
      readOnce(column, first, rows, count);
    }
    if (positions != null) {
      fill(positions.values.numbers, firstPosition + first, rows, count);
    }
    return count;
  }

  private static void fill(long[] positions, long first, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      positions[i] = first + rows[i];
    }
  }

  private void readOnce(int column, long first, int[] rows, int count) throws IOException {
    if (!isRead[column]) {
      isRead[column] = true;
      columns.get(column).read(first, rows, count);
    }
  }

  /** Leaves in {@link #kept} the places of the rows that pass, and says how many they are. */
  private int test(RowFilter test, long first, int[] rows, int count) throws IOException {
    for (Iterator<ColumnFilter> leaves = test.leaves().iterator(); leaves.hasNext(); ) {
      ColumnFilter leaf = leaves.next();
      if (tested.containsKey(leaf)) {
        readOnce(leaf.column().ordinalIn(wanted), first, rows, count);
      }
    }
    test.test(
        leaf -> Optional.ofNullable(tested.get(leaf)).map(column -> column.vector),
        count,
        verdicts);
    long start = firstPosition + first;
    int end = sieve.firstSpared(start + rows[count - 1] + 1);
    for (int spared = sieve.firstSpared(start); spared < end; spared++) {
      // No test has dropped it, so it is among the rows.
      verdicts[Arrays.binarySearch(rows, 0, count, (int) (sieve.spared[spared] - start))] = true;
    }
    return gather(verdicts, count, kept);
  }

  private static int gather(boolean[] verdicts, int count, int[] places) {
    int passed = 0;
    for (int i = 0; i < count; i++) {
      places[passed] = i;
      passed += verdicts[i] ? 1 : 0;
    }
    return passed;
  }

  private void narrow(int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      chosenRows[i] = rows[kept[i]];
    }
    for (int column = 0; column < isRead.length; column++) {
      if (isRead[column]) {
        columns.get(column).vector.keep(kept, count);
      }
    }
  }

  /** Leaves the last batch readable. */
  @Override
  public void close() throws IOException {
    readers.close();
    if (plan != null) {
      plan.close();
    }
  }
}
