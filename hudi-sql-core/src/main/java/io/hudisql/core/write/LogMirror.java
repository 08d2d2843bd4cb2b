package io.hudisql.core.write;

import io.hudisql.core.iceberg.ShownGroup;
import io.hudisql.core.iceberg.Sidecars;
import io.hudisql.core.log.LogBlocks;
import io.hudisql.core.storage.Storage;
import io.hudisql.table.snapshot.Slice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hudi.common.table.log.block.HoodieDataBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/**
 * Shows a new log to Iceberg's readers, who cannot look into one. Each of its Parquet blocks is
 * saved again as a file, and each row that it changes is deleted where it stood: in the base file,
 * or in the copy of an earlier log's block. The commit checks that those copies are there.
 */
final class LogMirror {
  private final Slice slice;
  private final List<HoodieLogBlock> earlier;
  private final SidecarWriter sidecars;
  private final LongStream.Builder changed = LongStream.builder();
  private int blocks;

  /**
   * @param earlier the blocks of the slice's logs, each of which has positions
   */
  LogMirror(TaskFiles files, Slice slice, List<HoodieLogBlock> earlier, String log) {
    this.slice = slice;
    this.earlier = earlier;
    List<String> names = new ArrayList<>(Sidecars.namesOf(slice));
    names.add(log);
    sidecars =
        new SidecarWriter(
            files.context().table(),
            slice.partition(),
            Sidecars.ofLastLog(slice.fileId(), names),
            Storage.conf(files.storage()),
            files::unannounced);
  }

  /** Positions come in ascending order. */
  void change(long position) {
    changed.add(position);
  }

  void addBlock(ByteArrayOutputStream content, ParquetMetadata footer) throws IOException {
    sidecars.addBlock(blocks++, content, footer);
  }

  ShownGroup finish() throws IOException {
    List<String> names = Sidecars.namesOf(slice);
    long[] left = changed.build().toArray();
    for (int log = names.size() - 1; log > 0; log--) {
      Sidecars copies = Sidecars.ofLastLog(slice.fileId(), names.subList(0, log + 1));
      int number = 0;
      for (HoodieLogBlock block : earlier) {
        if (block instanceof HoodieDataBlock
            && LogBlocks.fileOf(block).path().getName().equals(names.get(log))) {
          left = deleteFrom(copies.rows(number++), block.getRecordPositions().toArray(), left);
        }
      }
    }
    sidecars.addDeletes(names.get(0), left);
    return new ShownGroup(slice.partition(), slice.fileId(), sidecars.written(), names);
  }

  /** Returns those of the wanted positions that the copy has no row for. */
  private long[] deleteFrom(String copy, long[] positionsOfRows, long[] wanted) throws IOException {
    LongStream.Builder rows = LongStream.builder();
    LongStream.Builder others = LongStream.builder();
    int row = 0;
    for (long position : wanted) {
      while (row < positionsOfRows.length && positionsOfRows[row] < position) {
        row++;
      }
      if (row < positionsOfRows.length && positionsOfRows[row] == position) {
        rows.add(row);
      } else {
        others.add(position);
      }
    }
    sidecars.addDeletes(copy, rows.build().toArray());
    return others.build().toArray();
  }
}
