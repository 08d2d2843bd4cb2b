package io.hudisql.core.parquet;

import io.hudisql.table.definition.ParquetSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.statistics.BinaryStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * Builds one column chunk from rows, which it cuts into pages, and from pages copied whole.
 *
 * <p>Once a page is PLAIN, so are all later ones. parquet-mr writes no other order, and Spark's
 * vectorized reader counts on it when a batch spans pages.
 */
final class ChunkBuilder {
  /** A dictionary must shrink the first page to this share, as it also costs time. */
  private static final double WORTHWHILE_DICTIONARY_SHARE = 0.9;

  /** A rewritten page may exceed the limits this much, so that growing leaves no sliver behind. */
  private static final int REWRITE_TOLERANCE = 2;

  /** Rather than turn this much of a source's ids into PLAIN pages, its dictionary grows. */
  private static final long MOST_SPELT_OUT_BYTES = 128 << 20;

  private static final double ASSUMED_COMPRESSION_RATIO = 0.5;

  private final Leaf leaf;
  private final ParquetSettings settings;
  private final PageCodec codec;
  private final boolean isKey;
  private final List<Page> pages = new ArrayList<>();

  /** The open page. It holds ids for as long as new pages use the dictionary. */
  private final Entries pending;

  private @Nullable Dictionary dictionary;
  private boolean dictionaryJudged;
  private int maxDictionaryBytes;
  private long maxPageBytes;
  private long maxPageRows;
  private long rowsInPages;
  private long boundBytes;
  private long compressedBytes;
  private long uncompressedBytes;

  /** The builder has the use of the buffer until it is finished. */
  ChunkBuilder(Leaf leaf, ParquetSettings settings, PageCodec codec, Entries buffer) {
    this.leaf = leaf;
    this.settings = settings;
    this.codec = codec;
    isKey = settings.keyColumns().contains(leaf.path.toDotString());
    dictionary =
        settings.triesDictionary(leaf.path.toDotString()) && !leaf.isBoolean()
            ? new Dictionary(leaf)
            : null;
    maxDictionaryBytes = settings.pageBytes();
    pending = buffer;
    pending.reset(leaf, dictionary);
    scalePageLimits(1);
  }

  boolean isEmpty() {
    return pages.isEmpty() && pending.levels().entryCount() == 0;
  }

  /**
   * Takes over a source chunk's dictionary, or its lack of one, so that its pages stay valid.
   *
   * @param ids about how many ids those pages hold
   */
  void adopt(@Nullable Dictionary sourceDictionary, long ids) {
    dictionary = sourceDictionary;
    dictionaryJudged = true;
    if (sourceDictionary != null) {
      maxDictionaryBytes = Math.max(maxDictionaryBytes, sourceDictionary.byteSize());
      long plainBytes = ids * sourceDictionary.byteSize() / Math.max(1, sourceDictionary.size());
      if (plainBytes > MOST_SPELT_OUT_BYTES) {
        maxDictionaryBytes =
            (int) Math.min(Integer.MAX_VALUE, maxDictionaryBytes + MOST_SPELT_OUT_BYTES);
      }
    }
    pending.reset(leaf, sourceDictionary);
  }

  boolean canCopy(Page page) {
    return !page.usesDictionary() || pending.dictionary() != null;
  }

  void copy(Page page) throws IOException {
    follow(page);
    add(page);
  }

  /**
   * The rows appended from now until {@link #endRewrite} stand in for this page.
   *
   * @param rowsFollow whether they will fill what is left over, which then needs no tolerance
   */
  void beginRewrite(Page page, boolean rowsFollow) throws IOException {
    follow(page);
    scalePageLimits(rowsFollow ? 1 : REWRITE_TOLERANCE);
  }

  /** Leaves the page open to further rows, within the usual limits. */
  void endRewrite() {
    scalePageLimits(1);
  }

  /** Appends the next rows of the cursor, and moves it past them. */
  void append(RowCursor from, int rowCount) throws IOException {
    int left = rowCount;
    while (left > 0) {
      int rows = selectWhatFits(from, left);
      if (rows == 0) {
        endPage();
        continue;
      }
      Dictionary open = pending.dictionary();
      int knownValues = open == null ? 0 : open.size();
      pending.add(from);
      from.advance();
      left -= rows;
      // parquet-mr skips a chunk for x = 0 if its dictionary has only the other zero.
      if (open != null
          && (open.byteSize() > maxDictionaryBytes
              || (leaf.isFloatingPoint() && open.hasNegativeZero(knownValues)))) {
        fallBackToPlain();
      }
    }
  }

  /** About how large the chunk would be if it ended now. */
  long estimatedSize() {
    Dictionary open = pending.dictionary();
    long buffered = open == null ? pending.byteSize() : packedIdBytes(open);
    if (dictionary != null) {
      buffered += dictionary.byteSize();
    }
    double ratio =
        settings.codec() == CompressionCodecName.UNCOMPRESSED ? 1 : ASSUMED_COMPRESSION_RATIO;
    if (uncompressedBytes > 0) {
      ratio = Math.min(1, (double) compressedBytes / uncompressedBytes);
    }
    return compressedBytes + (long) (buffered * ratio);
  }

  /** The memory that the pages' bounds take, which for long values can exceed the pages' own. */
  long boundBytes() {
    return boundBytes;
  }

  EncodedChunk finish() throws IOException {
    endPage();
    new PageJoiner(leaf, codec, pending, dictionary).joinLonePages(pages);
    if (dictionary != null) {
      dictionary = new DictionarySweep(leaf, codec, pending, dictionary).dropUnusedValues(pages);
    }
    Statistics<?> statistics = new ChunkStatistics(leaf, codec, pending, dictionary).of(pages);
    return new EncodedChunk(
        leaf, dictionary == null ? null : codec.encode(dictionary), pages, statistics);
  }

  /**
   * Selects up to so many rows as the open page has room for. An empty one takes any row, and so
   * does one that would end after an odd number of rows; see {@link LoneRows}.
   */
  private int selectWhatFits(RowCursor from, int wanted) {
    int pendingRows = pending.levels().rowCount();
    boolean takesAnyRow = pendingRows == 0 || (rowsInPages + pendingRows) % 2 == 1;
    long room = maxPageBytes - pending.byteSize();
    for (int rows = (int) Math.min(wanted, maxPageRows - pendingRows); rows > 0; rows /= 2) {
      if (pending.byteSizeOf(from.select(rows)) <= room
          ? rows == 1 || !couldFloodDictionary(from)
          : rows == 1 && takesAnyRow) {
        return rows;
      }
    }
    return 0;
  }

  /**
   * Ids take little room in a page, however long the values are that they add to its dictionary.
   */
  private boolean couldFloodDictionary(RowCursor selection) {
    Dictionary open = pending.dictionary();
    return open != null
        && !selection.isConstant()
        && selection.source().dictionary() != open
        && selection.plainByteSize() > maxDictionaryBytes;
  }

  /** Ends the open page, and stops using the dictionary if the source did at this one. */
  private void follow(Page sourcePage) throws IOException {
    endPage();
    if (!sourcePage.usesDictionary()) {
      pending.reset(leaf, null);
    }
  }

  private void endPage() throws IOException {
    Dictionary open = pending.dictionary();
    if (open != null && !dictionaryJudged && pending.levels().valueCount() > 0) {
      dictionaryJudged = true;
      long plainBytes = RowCursor.selectAll(pending).plainByteSize();
      if (open.byteSize() + packedIdBytes(open) > WORTHWHILE_DICTIONARY_SHARE * plainBytes) {
        fallBackToPlain();
      }
    }
    if (pending.levels().entryCount() > 0) {
      add(codec.encode(pending, isKey));
      pending.clear();
    }
  }

  private void fallBackToPlain() throws IOException {
    Entries ids = new Entries(leaf, dictionary);
    ids.add(RowCursor.selectAll(pending));
    if (pages.isEmpty()) {
      dictionary = null;
    }
    pending.reset(leaf, null);
    append(new RowCursor(ids), ids.levels().rowCount());
  }

  private void add(Page page) {
    pages.add(page);
    rowsInPages += page.rowCount;
    if (page.statistics instanceof BinaryStatistics && page.statistics.hasNonNullValue()) {
      BinaryStatistics bounds = (BinaryStatistics) page.statistics;
      boundBytes += (long) bounds.genericGetMin().length() + bounds.genericGetMax().length();
    }
    compressedBytes += page.compressedSize();
    uncompressedBytes += page.uncompressedSize();
  }

  private long packedIdBytes(Dictionary open) {
    return (long) pending.ids().size() * open.bitWidth() / Byte.SIZE;
  }

  private void scalePageLimits(long factor) {
    maxPageBytes = factor * settings.pageBytes();
    maxPageRows = factor * settings.pageRows();
  }
}
