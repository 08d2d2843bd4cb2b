package io.hudisql.planner.scan;

import io.hudisql.table.snapshot.Slice;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/** A slice, or one of the equal byte ranges that a large base file without logs is cut into. */
public final class SlicePart implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Slice slice;
  private final int number;
  private final int index;
  private final int parts;

  public SlicePart(Slice slice, int number, int index, int parts) {
    this.slice = slice;
    this.number = number;
    this.index = index;
    this.parts = parts;
  }

  public static SlicePart whole(Slice slice) {
    return new SlicePart(slice, 0, 0, 1);
  }

  public Slice slice() {
    return slice;
  }

  public int number() {
    return number;
  }

  public long bytes() {
    return slice.bytes() / parts;
  }

  int ofHowMany() {
    return parts;
  }

  /** Where its range starts. */
  public long start() {
    return index * bytes();
  }

  /** Whether some parts of the file would get none of so many row groups. */
  public boolean outnumbers(int rowGroups) {
    return parts > rowGroups;
  }

  /** Its share of so many rows starts here, for a reader that can divide a row group. */
  public long firstRow(long rows) {
    return rows * index / parts;
  }

  public long endRow(long rows) {
    return rows * (index + 1) / parts;
  }

  /** The row groups whose middle is in this range. */
  public List<BlockMetaData> choose(List<BlockMetaData> rowGroups) {
    return rowGroups.stream()
        .filter(
            group ->
                Math.min(
                        parts - 1,
                        (group.getStartingPos() + group.getCompressedSize() / 2)
                            / Math.max(1, bytes()))
                    == index)
        .collect(Collectors.toList());
  }
}
