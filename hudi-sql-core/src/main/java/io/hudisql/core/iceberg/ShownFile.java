package io.hudisql.core.iceberg;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * A task's report of a Parquet file for a manifest: a base file, or one of the {@link Sidecars}.
 */
public final class ShownFile implements Serializable {
  private static final long serialVersionUID = 1L;

  final String name;
  final long bytes;
  final long rows;
  final List<Long> splits = new ArrayList<>();
  final Map<Integer, ColumnFacts> columns = new HashMap<>();

  /** For a file of deletes, the name of the file whose positions it lists. */
  final @Nullable String target;

  private ShownFile(String name, long bytes, long rows, @Nullable String target) {
    this.name = name;
    this.bytes = bytes;
    this.rows = rows;
    this.target = target;
  }

  public static ShownFile ofDeletes(String name, long bytes, long rows, String target) {
    return new ShownFile(name, bytes, rows, target);
  }

  /** For a file that was written with ids. */
  public static ShownFile ofRows(String name, long bytes, ParquetMetadata footer) {
    return ofRows(name, bytes, footer, footer.getFileMetaData().getSchema());
  }

  static ShownFile ofRows(String name, long bytes, ParquetMetadata footer, MessageType withIds) {
    long rows = footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
    ShownFile file = new ShownFile(name, bytes, rows, null);
    Map<ColumnPath, List<ColumnChunkMetaData>> chunks = new HashMap<>();
    for (BlockMetaData rowGroup : footer.getBlocks()) {
      file.splits.add(rowGroup.getStartingPos());
      for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
        chunks.computeIfAbsent(chunk.getPath(), path -> new ArrayList<>()).add(chunk);
      }
    }
    for (ColumnDescriptor leaf : withIds.getColumns()) {
      List<ColumnChunkMetaData> own = chunks.get(ColumnPath.get(leaf.getPath()));
      if (own != null
          && leaf.getMaxRepetitionLevel() == 0
          && !HoodieRecord.HOODIE_META_COLUMNS.contains(leaf.getPath()[0])) {
        file.columns.put(
            FileTypes.idOf(leaf.getPrimitiveType()),
            new ColumnFacts(own.get(0).getPrimitiveType(), own));
      }
    }
    return file;
  }

  public String name() {
    return name;
  }

  public long rows() {
    return rows;
  }
}
