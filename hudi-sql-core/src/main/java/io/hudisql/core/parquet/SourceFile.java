package io.hudisql.core.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** An open Parquet file whose row groups a {@link ColumnarFileWriter} can patch. */
public final class SourceFile implements Closeable {
  @SuppressWarnings("deprecation") // Version 1 pages name their dictionary encoding so.
  private static final Set<Encoding> VALUE_ENCODINGS =
      EnumSet.of(Encoding.PLAIN, Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY);

  /** A chunk is patched in one array. */
  private static final long MAX_CHUNK_BYTES = Integer.MAX_VALUE - 1024;

  private final SeekableInputStream in;
  private final ParquetMetadata footer;
  private final @Nullable ColumnMatch match;

  /** Takes over the stream. */
  public SourceFile(SeekableInputStream in, ParquetMetadata footer) {
    this(in, footer, null);
  }

  /** The same, with a match if the file has another layout than the one that is written from it. */
  public SourceFile(SeekableInputStream in, ParquetMetadata footer, @Nullable ColumnMatch match) {
    this.match = match;
    this.in = in;
    this.footer = footer;
  }

  /** The file's footer. */
  public ParquetMetadata footer() {
    return footer;
  }

  /** How many row groups the file has. */
  public int rowGroupCount() {
    return footer.getBlocks().size();
  }

  /** How many rows a row group has. */
  public int rowCount(int rowGroup) {
    return Math.toIntExact(footer.getBlocks().get(rowGroup).getRowCount());
  }

  /**
   * Whether this file's pages are valid in a file of that schema and codec, and of kinds that the
   * patcher reads. The schemas may differ in their root name and field ids.
   */
  public boolean canBePatchedAs(MessageType schema, CompressionCodecName codec) {
    for (int rowGroup = 0; rowGroup < rowGroupCount(); rowGroup++) {
      if (!hasPatchablePages(rowGroup, codec)) {
        return false;
      }
    }
    return hasLayoutOf(schema);
  }

  /**
   * Fails unless each page is framed as its header says, and matches its checksum if it has one.
   */
  public void checkPages() throws IOException {
    ByteSink body = new ByteSink();
    for (BlockMetaData rowGroup : footer.getBlocks()) {
      for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
        in.seek(chunk.getStartingPos());
        long end = chunk.getStartingPos() + chunk.getTotalSize();
        while (in.getPos() < end) {
          PageHeader header = Util.readPageHeader(in);
          int size = header.getCompressed_page_size();
          if (size < 0 || size > end - in.getPos()) {
            throw new ParquetDecodingException(
                "A page of column " + chunk.getPath() + " overruns its chunk");
          }
          body.clear();
          body.reserve(size);
          in.readFully(body.array(), 0, size);
          new Page(header, body.array(), 0, true).requireIntact(chunk.getPath());
        }
      }
    }
  }

  /** Whether some filter would make parquet-mr misread this file; see {@link LoneRows}. */
  public boolean tripsFilteredReads() throws IOException {
    for (int rowGroup = 0; rowGroup < rowGroupCount() && !isEncrypted(); rowGroup++) {
      if (rowGroup(rowGroup).tripsFilteredReads()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  SourceRowGroup rowGroup(int index) {
    return new SourceRowGroup(in, footer.getBlocks().get(index), match);
  }

  /** Whether the row group can give each column of a file of that schema and codec. */
  boolean fills(MessageType schema, int rowGroup, CompressionCodecName codec) {
    return match == null
        ? hasLayoutOf(schema) && hasPatchablePages(rowGroup, codec)
        : match.columns().size() == schema.getFieldCount();
  }

  private boolean hasLayoutOf(MessageType schema) {
    return !isEncrypted() && Layouts.haveSameFields(footer.getFileMetaData().getSchema(), schema);
  }

  private boolean hasPatchablePages(int rowGroup, CompressionCodecName codec) {
    BlockMetaData block = footer.getBlocks().get(rowGroup);
    return !isEncrypted()
        && block.getRowCount() <= Integer.MAX_VALUE
        && block.getColumns().stream().allMatch(column -> isPatchable(column, codec));
  }

  private boolean isEncrypted() {
    return isEncrypted(footer);
  }

  public static boolean isEncrypted(ParquetMetadata footer) {
    return footer.getFileMetaData().getEncryptionType() != FileMetaData.EncryptionType.UNENCRYPTED;
  }

  static boolean isPatchable(ColumnChunkMetaData column, CompressionCodecName codec) {
    EncodingStats pages = column.getEncodingStats();
    return column.getCodec() == codec
        && column.getTotalSize() <= MAX_CHUNK_BYTES
        && pages != null
        && !pages.usesV2Pages()
        && VALUE_ENCODINGS.containsAll(pages.getDataEncodings());
  }
}
