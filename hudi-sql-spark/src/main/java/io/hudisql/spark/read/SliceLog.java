package io.hudisql.spark.read;

import io.hudisql.core.fetch.StoredFile;
import io.hudisql.core.log.LogBlocks;
import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.spark.schema.FileColumns;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A slice's log records, each tied to the position of the row that it changes. */
final class SliceLog {
  private final List<LogRecords> runs = new ArrayList<>();
  private final int[] runOfRecord;
  private final int[] firstRecordOfRun;

  /** Position in the high half and record number in the low, sorted, with the sign bit flipped. */
  private final long[] entries;

  private int logOnlyRows;

  /** Yields each key of the base file with its position. */
  interface BaseKeys {
    void forEach(ObjLongConsumer<UTF8String> action) throws IOException;
  }

  /**
   * @param key the record key among {@code columns}; null if every block gives positions
   * @param unmerged whether each record is a row of its own, whatever its key
   */
  SliceLog(
      List<HoodieLogBlock> blocks,
      ColumnHistory history,
      StructType columns,
      @Nullable FieldPath key,
      boolean unmerged,
      BaseKeys baseKeys,
      Configuration conf)
      throws IOException {
    int[] recordsOfBlock = new int[blocks.size()];
    for (int i = 0; i < recordsOfBlock.length; i++) {
      HoodieLogBlock block = blocks.get(i);
      for (LogRecords run :
          LogRecords.read(block, FileColumns.of(history, block).inFile(columns), conf)) {
        runs.add(run);
        recordsOfBlock[i] += run.size();
      }
    }
    entries = new long[runs.stream().mapToInt(LogRecords::size).sum()];
    runOfRecord = new int[entries.length];
    firstRecordOfRun = new int[runs.size()];
    for (int run = 0, record = 0; run < runs.size(); record += runs.get(run++).size()) {
      firstRecordOfRun[run] = record;
      Arrays.fill(runOfRecord, record, record + runs.get(run).size(), run);
    }
    if (unmerged) {
      for (int record = 0; record < entries.length; record++) {
        place(record, RowAddress.FIRST_LOG_ONLY_POSITION + logOnlyRows++);
      }
    } else if (key == null) {
      placeByHeader(blocks, recordsOfBlock);
    } else {
      placeByKey(key, baseKeys);
    }
    Arrays.sort(entries);
  }

  static boolean hasPositions(HoodieLogBlock block, Slice slice) {
    return slice.base().isPresent()
        && slice.baseInstant().equals(block.getBaseFileInstantTimeOfPositions())
        && block
            .getLogBlockHeader()
            .containsKey(HoodieLogBlock.HeaderMetadataType.RECORD_POSITIONS);
  }

  private void placeByHeader(List<HoodieLogBlock> blocks, int[] recordsOfBlock) {
    int record = 0;
    for (int i = 0; i < recordsOfBlock.length; i++) {
      StoredFile log = LogBlocks.fileOf(blocks.get(i));
      long[] positions;
      try {
        positions = blocks.get(i).getRecordPositions().toArray();
      } catch (IOException | RuntimeException failure) {
        throw log.explain(failure);
      }
      if (positions.length != recordsOfBlock[i]) {
        throw LogRecords.miscounted(log, recordsOfBlock[i], positions.length);
      }
      for (long position : positions) {
        place(record++, position);
      }
    }
  }

  /** As in Hudi, a key means the first base row that has it. Other keys are rows of their own. */
  private void placeByKey(FieldPath key, BaseKeys baseKeys) throws IOException {
    UTF8String[] keys = new UTF8String[entries.length];
    Map<UTF8String, Long> positions = new HashMap<>();
    for (int record = 0; record < keys.length; record++) {
      LogRecords run = runs.get(runOfRecord[record]);
      int row = record - firstRecordOfRun[runOfRecord[record]];
      keys[record] =
          UTF8String.fromString(
              run.isDeletes()
                  ? run.delete(row).getRecordKey()
                  : String.valueOf(key.get(run.rows().getRow(row), 0)));
      positions.put(keys[record], -1L);
    }
    baseKeys.forEach((stored, position) -> positions.replace(stored, -1L, position));
    for (int record = 0; record < keys.length; record++) {
      place(
          record,
          positions.merge(
              keys[record],
              -1L,
              (known, unused) ->
                  known >= 0 ? known : RowAddress.FIRST_LOG_ONLY_POSITION + logOnlyRows++));
    }
  }

  private void place(int record, long position) {
    entries[record] = (position << 32 | record) ^ Long.MIN_VALUE;
  }

  List<LogRecords> runs() {
    return runs;
  }

  /** The positions, ascending, that have a record of which its run says yes. */
  long[] positionsWhere(Function<LogRecords, boolean[]> verdictsOfRun) {
    boolean[][] verdicts = runs.stream().map(verdictsOfRun).toArray(boolean[][]::new);
    long[] positions = new long[entries.length];
    int count = 0;
    for (int entry = 0; entry < entries.length; entry++) {
      if (verdicts[run(entry)][row(entry)]
          && (count == 0 || positions[count - 1] != position(entry))) {
        positions[count++] = position(entry);
      }
    }
    return Arrays.copyOf(positions, count);
  }

  /** How many keys are in the log but not in the base file. */
  int logOnlyRows() {
    return logOnlyRows;
  }

  /** The position that the entry changes; past the last entry, more than any position. */
  long position(int entry) {
    return entry < entries.length ? (entries[entry] ^ Long.MIN_VALUE) >>> 32 : Long.MAX_VALUE;
  }

  int run(int entry) {
    return runOfRecord[(int) entries[entry]];
  }

  int row(int entry) {
    return (int) entries[entry] - firstRecordOfRun[run(entry)];
  }
}
