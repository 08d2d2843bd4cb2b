package io.hudisql.core.parquet;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.internal.column.columnindex.ColumnIndexBuilder;
import org.apache.parquet.internal.hadoop.metadata.IndexReference;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Lays out finished chunks, their indexes and the footer as a file. {@code ParquetFileWriter} would
 * copy and checksum each page again, and cannot be closed early.
 */
final class FileAssembler implements Closeable {
  /** Readers trust the statistics of any writer whose name parses and is not an old parquet-mr. */
  private static final String CREATED_BY = "hudi-sql version 1.0.0 (build columnar)";

  private static final int OUTPUT_BUFFER_BYTES = 16 * 1024;

  private final MessageType schema;
  private final CompressionCodecName codec;
  private final OutputStream stream;
  private final OutputStream out;
  private final ParquetMetadataConverter converter = new ParquetMetadataConverter();
  private final ByteSink thrift = new ByteSink();
  private final List<BlockMetaData> rowGroups = new ArrayList<>();
  private final List<PageIndexes> indexes = new ArrayList<>();
  private BlockMetaData rowGroup = new BlockMetaData();
  private long position;
  private long rowCount;
  private long bytesCopied;
  private long bytesEncoded;

  FileAssembler(OutputFile file, MessageType schema, CompressionCodecName codec)
      throws IOException {
    this.schema = schema;
    this.codec = codec;
    stream = file.create(file.defaultBlockSize());
    out = new BufferedOutputStream(stream, OUTPUT_BUFFER_BYTES);
    write(ParquetFileWriter.MAGIC, 0, ParquetFileWriter.MAGIC.length);
  }

  long position() {
    return position;
  }

  long rowCount() {
    return rowCount;
  }

  long bytesCopied() {
    return bytesCopied;
  }

  long bytesEncoded() {
    return bytesEncoded;
  }

  boolean hasNullIn(ColumnPath leaf) {
    return rowGroups.stream()
        .flatMap(each -> each.getColumns().stream())
        .anyMatch(chunk -> chunk.getPath().equals(leaf) && chunk.getStatistics().getNumNulls() > 0);
  }

  /** Writes the next chunk of the current row group. */
  void write(EncodedChunk chunk) throws IOException {
    long start = position;
    long uncompressedSize = 0;
    long entryCount = 0;
    Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
    EncodingStats.Builder encodingStats = new EncodingStats.Builder();
    Page dictionary = chunk.dictionaryPage;
    if (dictionary != null) {
      uncompressedSize += write(dictionary);
      Encoding encoding =
          converter.getEncoding(dictionary.header.getDictionary_page_header().getEncoding());
      encodings.add(encoding);
      encodingStats.addDictEncoding(encoding);
    }
    long firstDataPage = position;
    List<PageLocation> locations = new ArrayList<>();
    long firstRow = 0;
    for (Page page : chunk.pages) {
      long pageStart = position;
      uncompressedSize += write(page);
      locations.add(new PageLocation(pageStart, (int) (position - pageStart), firstRow));
      firstRow += page.rowCount;
      entryCount += page.entryCount();
      DataPageHeader header = page.header.getData_page_header();
      Encoding encoding = converter.getEncoding(header.getEncoding());
      encodingStats.addDataEncoding(encoding);
      encodings.add(encoding);
      encodings.add(converter.getEncoding(header.getRepetition_level_encoding()));
      encodings.add(converter.getEncoding(header.getDefinition_level_encoding()));
    }
    ColumnChunkMetaData column =
        ColumnChunkMetaData.get(
            chunk.leaf.path,
            chunk.leaf.type,
            codec,
            encodingStats.build(),
            encodings,
            chunk.statistics,
            firstDataPage,
            dictionary == null ? 0 : start,
            entryCount,
            position - start,
            uncompressedSize);
    rowGroup.addColumn(column);
    rowGroup.setTotalByteSize(rowGroup.getTotalByteSize() + uncompressedSize);
    indexes.add(new PageIndexes(column, columnIndexOf(chunk), new OffsetIndex(locations)));
  }

  void endRowGroup(int rows) {
    blindLoneRows(
        indexes.subList(indexes.size() - rowGroup.getColumns().size(), indexes.size()), rows);
    rowGroup.setRowCount(rows);
    rowGroup.setRowIndexOffset(rowCount);
    rowGroup.setOrdinal(rowGroups.size());
    rowGroups.add(rowGroup);
    rowGroup = new BlockMetaData();
    rowCount += rows;
  }

  private static void blindLoneRows(List<PageIndexes> chunks, int rows) {
    List<long[]> firstRows = new ArrayList<>();
    BitSet indexed = new BitSet();
    for (PageIndexes chunk : chunks) {
      indexed.set(firstRows.size(), chunk.columnIndex != null);
      firstRows.add(LoneRows.firstRows(chunk.offsetIndex));
    }
    LoneRows.chunksToBlind(firstRows, indexed, rows).stream()
        .forEach(chunk -> chunks.get(chunk).columnIndex = null);
  }

  /** Writes the indexes and the footer. In the footer returned, NaN is the greatest number. */
  ParquetMetadata finish(Map<String, String> keyValues) throws IOException {
    for (PageIndexes index : indexes) {
      if (index.columnIndex != null) {
        Util.writeColumnIndex(index.columnIndex, thrift);
        index.column.setColumnIndexReference(flushThrift());
      }
    }
    for (PageIndexes index : indexes) {
      Util.writeOffsetIndex(index.offsetIndex, thrift);
      index.column.setOffsetIndexReference(flushThrift());
    }
    ParquetMetadata footer =
        new ParquetMetadata(
            new FileMetaData(schema, new HashMap<>(keyValues), CREATED_BY), rowGroups);
    org.apache.parquet.format.FileMetaData stored =
        converter.toParquetMetadata(ParquetFileWriter.CURRENT_VERSION, footer);
    FloatBounds.conform(stored);
    Util.writeFileMetaData(stored, thrift);
    thrift.writeInt(thrift.size());
    thrift.write(ParquetFileWriter.MAGIC);
    flushThrift();
    out.flush();
    return footer;
  }

  /** Drops what is still buffered, since only an unfinished file has any. */
  @Override
  public void close() throws IOException {
    stream.close();
  }

  /** Null where parquet-mr writes none: with NaN, or for a type without an order. */
  private static @Nullable ColumnIndex columnIndexOf(EncodedChunk chunk) {
    ColumnIndexBuilder builder =
        ColumnIndexBuilder.getBuilder(
            chunk.leaf.type, ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH);
    for (Page page : chunk.pages) {
      builder.add(page.knownStatistics());
    }
    return ParquetMetadataConverter.toParquetColumnIndex(chunk.leaf.type, builder.build());
  }

  /** Returns the page's uncompressed size, header included. */
  private long write(Page page) throws IOException {
    Util.writePageHeader(page.header, thrift);
    long headerSize = flushThrift().getLength();
    write(page.bytes, page.offset, page.compressedSize());
    if (page.copied) {
      bytesCopied += headerSize + page.compressedSize();
    } else {
      bytesEncoded += headerSize + page.compressedSize();
    }
    return headerSize + page.uncompressedSize();
  }

  private IndexReference flushThrift() throws IOException {
    IndexReference written = new IndexReference(position, thrift.size());
    write(thrift.array(), 0, thrift.size());
    thrift.clear();
    return written;
  }

  private void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
    position += length;
  }

  /** A chunk's indexes, which wait for the end of the file. */
  private static final class PageIndexes {
    final ColumnChunkMetaData column;
    @Nullable ColumnIndex columnIndex;
    final OffsetIndex offsetIndex;

    PageIndexes(
        ColumnChunkMetaData column, @Nullable ColumnIndex columnIndex, OffsetIndex offsetIndex) {
      this.column = column;
      this.columnIndex = columnIndex;
      this.offsetIndex = offsetIndex;
    }
  }
}
