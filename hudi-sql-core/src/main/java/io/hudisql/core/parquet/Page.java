package io.hudisql.core.parquet;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** A compressed data or dictionary page, either newly encoded or still in its source's bytes. */
final class Page {
  final PageHeader header;
  final byte[] bytes;
  final int offset;
  final boolean copied;

  /** Meaningless in a dictionary page, and in a source chunk whose pages may split rows. */
  int rowCount;

  /** Null while unknown. */
  @Nullable Statistics<?> statistics;

  /** Whether the statistics' bounds came from a column index, which shortens long strings. */
  boolean boundsMayBeLoose;

  /** Whether its dictionary knows which ids it has. */
  boolean idsAreMarked;

  Page(PageHeader header, byte[] bytes, int offset, boolean copied) {
    this.header = header;
    this.bytes = bytes;
    this.offset = offset;
    this.copied = copied;
    if (!header.isSetCrc()) {
      header.setCrc(checksum());
    }
  }

  int compressedSize() {
    return header.getCompressed_page_size();
  }

  int uncompressedSize() {
    return header.getUncompressed_page_size();
  }

  int entryCount() {
    return header.getData_page_header().getNum_values();
  }

  /** Whether this data page holds ids. */
  boolean usesDictionary() {
    return header.getData_page_header().getEncoding() != Encoding.PLAIN;
  }

  boolean hasBytesOf(Page other) {
    return header.equals(other.header)
        && ByteBuffer.wrap(bytes, offset, compressedSize())
            .equals(ByteBuffer.wrap(other.bytes, other.offset, compressedSize()));
  }

  Statistics<?> knownStatistics() {
    return Objects.requireNonNull(statistics);
  }

  void requireIntact(ColumnPath column) {
    if (checksum() != header.getCrc()) {
      throw new ParquetDecodingException(
          "A page of column " + column.toDotString() + " fails its checksum");
    }
  }

  private int checksum() {
    CRC32 crc = new CRC32();
    crc.update(bytes, offset, compressedSize());
    return (int) crc.getValue();
  }
}
