package io.hudisql.core.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * Reads chosen rows of a column chunk that does not repeat. A page without any of them is not
 * decompressed.
 */
public final class ChunkReader {
  private final ColumnDescriptor column;
  private final ChunkPages pages;
  private final Compression compression;
  private final boolean ofBytes;
  private final PageValues values;

  /**
   * Empty if the page has no NULL. Else each row's value, or less than 0 by the levels it lacks.
   */
  private final IntList valueOfRow = new IntList();

  private final IntList chosenValues = new IntList();
  private ByteSink content = new ByteSink();
  private int valueCount;
  private @Nullable ColumnValues dictionary;
  private @Nullable Page current;
  private boolean isDecoded;

  /** The last reader whose dictionary was compared with this one's, and the verdict. */
  private @Nullable ChunkReader compared;

  private boolean sharesIds;

  ChunkReader(ColumnDescriptor column, ChunkPages pages, Compression compression, boolean ofBytes) {
    this.column = column;
    this.pages = pages;
    this.compression = compression;
    this.ofBytes = ofBytes;
    values = new PageValues(column, ofBytes);
  }

  /** Reads the rows {@code first + rows[i]}, which ascend, also from one call to the next. */
  public void read(long first, int[] rows, int count, ColumnValues out) throws IOException {
    out.clearNulls();
    int from = 0;
    while (from < count) {
      Page page = pageOf(first + rows[from]);
      if (!isDecoded) {
        load(page);
        isDecoded = true;
      }
      int to = count;
      if (first + rows[count - 1] >= pages.endRow()) {
        int found = Arrays.binarySearch(rows, from, count, (int) (pages.endRow() - first));
        to = found < 0 ? -found - 1 : found;
      }
      int shift = (int) (first - pages.firstRow());
      if (valueOfRow.size() == 0) {
        values.take(rows, shift, from, to, out);
      } else {
        takeAmongNulls(rows, shift, from, to, out);
      }
      from = to;
    }
  }

  private Page pageOf(long row) throws IOException {
    if (current == null || row >= pages.endRow()) {
      current = pages.pageOf(row);
      isDecoded = false;
    }
    return current;
  }

  /**
   * Fetches a row's page for {@link #isLike}, and says how many rows are left in it from there. It
   * must come before any read of that page.
   */
  public long fetch(long row) throws IOException {
    pages.keepPages();
    pageOf(row);
    return pages.endRow() - row;
  }

  /** Whether both pages' bytes show that they have the same values, from these fetched rows on. */
  public boolean isLike(long row, ChunkReader other, long otherRow) throws IOException {
    Page page = pageOf(row);
    return row - pages.firstRow() == otherRow - other.pages.firstRow()
        && page.header.isSetData_page_header()
        && page.hasBytesOf(other.pageOf(otherRow))
        && pages.hasCodecOf(other.pages)
        && column.getMaxDefinitionLevel() == other.column.getMaxDefinitionLevel()
        && column.getPrimitiveType().equals(other.column.getPrimitiveType())
        && (!page.usesDictionary() || sharesIdsWith(other));
  }

  /** An id that both dictionaries have means the same in them if one only adds to the other. */
  private boolean sharesIdsWith(ChunkReader other) throws IOException {
    if (!other.equals(compared)) {
      ByteSink own = dictionaryBytes();
      ByteSink theirs = other.dictionaryBytes();
      int common = Math.min(own.size(), theirs.size());
      sharesIds =
          ByteBuffer.wrap(own.array(), 0, common)
              .equals(ByteBuffer.wrap(theirs.array(), 0, common));
      compared = other;
    }
    return sharesIds;
  }

  /** A NULL takes the first value, which spares the loops over values a branch. */
  private void takeAmongNulls(int[] rows, int shift, int from, int to, ColumnValues out) {
    chosenValues.clear();
    chosenValues.reserve(to);
    int[] chosen = chosenValues.array();
    int[] places = valueOfRow.array();
    for (int i = from; i < to; i++) {
      int value = places[rows[i] + shift];
      chosen[i] = Math.max(value, 0);
      out.setMissing(i, Math.max(-value, 0));
    }
    if (valueCount > 0) {
      values.take(chosen, 0, from, to, out);
    }
  }

  private void load(Page page) throws IOException {
    if (ofBytes) {
      // Rows that were read before still point into the last page.
      content = new ByteSink();
    }
    valueCount = (int) (pages.endRow() - pages.firstRow());
    valueOfRow.clear();
    int position = 0;
    String encoding;
    if (page.header.isSetData_page_header()) {
      DataPageHeader header = page.header.getData_page_header();
      decompress(page, 0, content);
      if (column.getMaxDefinitionLevel() > 0) {
        if (header.getDefinition_level_encoding() != org.apache.parquet.format.Encoding.RLE) {
          throw new UnsupportedOperationException("Column " + column + " has bit-packed levels");
        }
        readLevels(content, Integer.BYTES);
        position = Integer.BYTES + content.intAt(0);
      }
      encoding = header.getEncoding().name();
    } else {
      encoding = loadVersionTwo(page);
    }
    if (valueCount > 0 && Encoding.valueOf(encoding).usesDictionary()) {
      values.resetToIds(content, position, valueCount, dictionary());
    } else if (valueCount > 0) {
      values.reset(content, position, valueCount, Encoding.valueOf(encoding));
    }
  }

  /** Its levels come first, and are not compressed. Gives the values' encoding. */
  private String loadVersionTwo(Page page) throws IOException {
    DataPageHeaderV2 header = page.header.getData_page_header_v2();
    int levelBytes =
        header.getRepetition_levels_byte_length() + header.getDefinition_levels_byte_length();
    if (column.getMaxDefinitionLevel() > 0) {
      ByteSink levels = new ByteSink();
      levels.write(page.bytes, 0, levelBytes);
      readLevels(levels, header.getRepetition_levels_byte_length());
    }
    if (header.isIs_compressed()) {
      decompress(page, levelBytes, content);
    } else {
      content.clear();
      content.write(page.bytes, levelBytes, page.compressedSize() - levelBytes);
    }
    return header.getEncoding().name();
  }

  private void decompress(Page page, int skipped, ByteSink out) throws IOException {
    compression.decompress(
        page.bytes,
        skipped,
        page.compressedSize() - skipped,
        page.uncompressedSize() - skipped,
        out);
  }

  private void readLevels(ByteSink levels, int position) {
    int most = column.getMaxDefinitionLevel();
    int rows = valueCount;
    if (isOneRun(levels, position, rows, most)) {
      return;
    }
    RunLengthEncoding.decode(
        levels, position, BytesUtils.getWidthFromMaxInt(most), rows, valueOfRow);
    int[] places = valueOfRow.array();
    int next = 0;
    for (int row = 0; row < rows; row++) {
      int lacking = places[row] - most;
      places[row] = lacking < 0 ? lacking : next;
      next += lacking < 0 ? 0 : 1;
    }
    valueCount = next;
    if (next == rows) {
      valueOfRow.clear();
    }
  }

  /** The levels of most pages are just that. */
  private static boolean isOneRun(ByteSink levels, int position, int rows, int level) {
    ByteSink run = new ByteSink();
    RunLengthEncoding.encodeRun(level, rows, BytesUtils.getWidthFromMaxInt(level), run);
    return levels.wordAt(position, run.size()) == run.wordAt(0, run.size());
  }

  private Page dictionaryPage() {
    Page page = pages.dictionary();
    if (page == null) {
      throw new ParquetDecodingException("Column " + column + " lacks its dictionary page");
    }
    return page;
  }

  private ByteSink dictionaryBytes() throws IOException {
    ByteSink bytes = new ByteSink();
    // A chunk of NULLs may name an encoding that it has no dictionary for.
    if (pages.dictionary() != null) {
      decompress(dictionaryPage(), 0, bytes);
    }
    return bytes;
  }

  private ColumnValues dictionary() throws IOException {
    if (dictionary == null) {
      int size = dictionaryPage().header.getDictionary_page_header().getNum_values();
      ByteSink bytes = dictionaryBytes();
      PageValues words = new PageValues(column, ofBytes);
      words.reset(bytes, 0, size, Encoding.PLAIN);
      int[] all = new int[size];
      Arrays.setAll(all, id -> id);
      dictionary = new ColumnValues(size, ofBytes);
      words.take(all, 0, 0, size, dictionary);
    }
    return dictionary;
  }
}
