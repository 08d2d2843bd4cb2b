package io.hudisql.core.fetch;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.schema.MessageType;

/** The pages that parquet-mr reads of some columns under a filter, a row group at a time. */
public final class ScanPlan implements ReadPlan {
  private final StoredParquet file;
  private final Set<ColumnPath> columns;
  private final FilterCompat.Filter filter;

  public ScanPlan(StoredParquet file, MessageType columns, FilterCompat.Filter filter) {
    this.file = file;
    this.columns = columns.getPaths().stream().map(ColumnPath::get).collect(Collectors.toSet());
    this.filter = filter;
  }

  @Override
  public List<ByteRange> around(long position) throws IOException {
    for (BlockMetaData rowGroup : file.footer().getBlocks()) {
      if (StoredParquet.rangeOf(rowGroup).contains(position)) {
        return rangesOf(rowGroup);
      }
    }
    return Collections.emptyList();
  }

  private List<ByteRange> rangesOf(BlockMetaData rowGroup) throws IOException {
    List<ColumnChunkMetaData> chunks =
        rowGroup.getColumns().stream()
            .filter(chunk -> columns.contains(chunk.getPath()))
            .collect(Collectors.toList());
    if (!FilterCompat.isFilteringRequired(filter)
        || file.footer().getFileMetaData().getFileDecryptor() != null
        || !PageIndexes.existFor(chunks)) {
      return chunks.stream().map(ByteRange::of).collect(Collectors.toList());
    }
    try (PageIndexes indexes = new PageIndexes(file, rowGroup)) {
      RowRanges rows =
          ColumnIndexFilter.calculateRowRanges(filter, indexes, columns, rowGroup.getRowCount());
      return chunks.stream()
          .flatMap(chunk -> indexes.rangesOf(chunk, rows::isOverlapping).stream())
          .collect(Collectors.toList());
    }
  }
}
