package io.hudisql.core.parquet;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Walks the pages of a chunk that does not repeat, and reads only those that are asked for. */
final class ChunkPages {
  private static final int HEADER_BYTES = 512;

  /** A chunk of up to this size is read at once. */
  private static final int SMALL_CHUNK_BYTES = 8 << 10;

  private final SeekableInputStream file;
  private final ColumnChunkMetaData chunk;
  private final @Nullable OffsetIndex index;
  private ByteSink body;
  private boolean sharesBody = true;
  private @Nullable DataInputStream in;
  private @Nullable Page dictionary;
  private int pageNumber;
  private long firstRow;
  private long endRow;

  /**
   * @param index if there is one, no byte is read of a page that is passed over
   * @param body holds a data page until the next is read, by any chunk that shares it
   */
  ChunkPages(
      SeekableInputStream file,
      ColumnChunkMetaData chunk,
      @Nullable OffsetIndex index,
      ByteSink body) {
    this.file = file;
    this.chunk = chunk;
    this.index = index;
    this.body = body;
  }

  /** From now on, a page stays readable until this chunk's next one is read. */
  void keepPages() {
    if (sharesBody) {
      body = new ByteSink();
      sharesBody = false;
    }
  }

  boolean hasCodecOf(ChunkPages other) {
    return chunk.getCodec() == other.chunk.getCodec();
  }

  long firstRow() {
    return firstRow;
  }

  long endRow() {
    return endRow;
  }

  /** Known once a data page has been read. */
  @Nullable Page dictionary() {
    return dictionary;
  }

  /** The data page with this row, which lies after the last page's. */
  Page pageOf(long row) throws IOException {
    if (index != null) {
      jumpTo(row, index);
    } else if (in == null) {
      in = open(chunk.getStartingPos(), chunk.getTotalSize());
    }
    DataInputStream stream = Objects.requireNonNull(in);
    while (true) {
      PageHeader header = Util.readPageHeader(stream);
      firstRow = endRow;
      endRow += rowsOf(header);
      if (header.getType() == PageType.DICTIONARY_PAGE) {
        dictionary = read(header, stream, new ByteSink());
      } else if (row < endRow) {
        return read(header, stream, body);
      } else {
        stream.skipBytes(sizeOf(header));
      }
    }
  }

  private void jumpTo(long row, OffsetIndex pages) throws IOException {
    long dictionaryBytes = pages.getOffset(0) - chunk.getStartingPos();
    if (in == null && dictionaryBytes > 0) {
      DataInputStream start = open(chunk.getStartingPos(), dictionaryBytes);
      dictionary = read(Util.readPageHeader(start), start, new ByteSink());
    }
    while (pageNumber + 1 < pages.getPageCount() && pages.getFirstRowIndex(pageNumber + 1) <= row) {
      pageNumber++;
    }
    endRow = pages.getFirstRowIndex(pageNumber);
    in = open(pages.getOffset(pageNumber), pages.getCompressedPageSize(pageNumber));
  }

  private static int rowsOf(PageHeader header) {
    if (header.isSetData_page_header()) {
      return header.getData_page_header().getNum_values();
    }
    return header.isSetData_page_header_v2() ? header.getData_page_header_v2().getNum_values() : 0;
  }

  private int sizeOf(PageHeader header) {
    int size = header.getCompressed_page_size();
    if (size < 0 || size > chunk.getTotalSize() || header.getUncompressed_page_size() < 0) {
      throw new ParquetDecodingException(
          "A page of column " + chunk.getPath().toDotString() + " overruns its chunk");
    }
    return size;
  }

  private Page read(PageHeader header, DataInputStream stream, ByteSink bytes) throws IOException {
    bytes.clear();
    bytes.reserve(sizeOf(header));
    stream.readFully(bytes.array(), 0, bytes.size());
    Page page = new Page(header, bytes.array(), 0, true);
    page.requireIntact(chunk.getPath());
    return page;
  }

  private DataInputStream open(long start, long length) {
    int buffer = length > 0 && length <= SMALL_CHUNK_BYTES ? (int) length : HEADER_BYTES;
    return new DataInputStream(new BufferedInputStream(new Range(start, start + length), buffer));
  }

  /** Keeps its own position, since all columns read one stream. */
  private final class Range extends InputStream {
    private final long end;
    private long position;

    Range(long start, long end) {
      this.position = start;
      this.end = end;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (position >= end) {
        return -1;
      }
      int count = (int) Math.min(length, end - position);
      file.seek(position);
      file.readFully(target, offset, count);
      position += count;
      return count;
    }

    @Override
    public long skip(long count) {
      position += count;
      return count;
    }
  }
}
