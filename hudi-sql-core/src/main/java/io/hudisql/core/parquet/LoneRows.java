package io.hudisql.core.parquet;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/**
 * Finds the page layouts that parquet-mr misreads.
 *
 * <p>Its SynchronizingColumnReader stops loading pages once it has drawn the last selected row's
 * number. If that row follows a gap, and a column is then in the middle of an earlier page, the
 * column repeats a stale value. Page indexes select such a row only where two page boundaries are
 * one row apart: in one column, or in two that a filter joins with AND.
 */
final class LoneRows {
  private LoneRows() {}

  /**
   * Chunks of a row group that must go without a column index, so that no filter trips that reader.
   *
   * @param firstRows the first row of each page, by chunk
   * @param indexed the chunks that have a column index
   */
  static BitSet chunksToBlind(List<long[]> firstRows, BitSet indexed, long rowCount) {
    BitSet blind = new BitSet();
    while (true) {
      NavigableMap<Long, BitSet> boundaries = new TreeMap<>();
      for (int chunk : indexed.stream().filter(each -> !blind.get(each)).toArray()) {
        for (long row : firstRows.get(chunk)) {
          boundaries.computeIfAbsent(row, unused -> new BitSet()).set(chunk);
        }
      }
      long lone =
          boundaries.descendingKeySet().stream()
              .filter(row -> row + 1 == rowCount || boundaries.containsKey(row + 1))
              .findFirst()
              .orElse(0L);
      if (boundaries.headMap(lone).keySet().stream()
          .noneMatch(gap -> firstRows.stream().anyMatch(pages -> strands(pages, gap, lone)))) {
        return blind;
      }
      BitSet before = Objects.requireNonNull(boundaries.get(lone));
      BitSet after = boundaries.getOrDefault(lone + 1, before);
      blind.or(after.cardinality() < before.cardinality() ? after : before);
    }
  }

  /** Whether a gap from this row on starts inside a page that ends before the lone row. */
  private static boolean strands(long[] firstRows, long gap, long lone) {
    int nextPage = -Arrays.binarySearch(firstRows, gap) - 1;
    return nextPage >= 0 && nextPage < firstRows.length && firstRows[nextPage] <= lone;
  }

  static long[] firstRows(OffsetIndex index) {
    return index.getPage_locations().stream().mapToLong(PageLocation::getFirst_row_index).toArray();
  }
}
