package io.hudisql.core.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** The compressed pages of one column chunk of a source file, with what its indexes say of them. */
final class SourceChunk {
  final Leaf leaf;
  final List<Page> pages = new ArrayList<>();
  private final @Nullable Adapter adapter;

  /** Null where its statistics may be of another type, or cut short by another writer. */
  private final @Nullable ColumnChunkMetaData metadata;

  private @Nullable Page dictionaryPage;
  private boolean rowAligned;

  /** Makes what a file of another layout has stored the leaf's. */
  interface Adapter {
    Page adapt(Page stored, CompressionCodecName codec) throws IOException;

    byte[] adapt(byte[] bound);

    boolean trustsBounds();
  }

  /** For a column that the file lacks. */
  SourceChunk(Leaf leaf, int rows, int pageRows, PageCodec codec) throws IOException {
    this.leaf = leaf;
    metadata = null;
    adapter = null;
    rowAligned = true;
    Entries nulls = new Entries(leaf, null);
    for (int left = rows; left > 0; left -= pageRows) {
      nulls.clear();
      for (int row = 0; row < Math.min(left, pageRows); row++) {
        nulls.levels().addNull(0, 0);
      }
      pages.add(codec.encode(nulls));
    }
  }

  /** The pages refer to the bytes, which must not change until they are written. */
  SourceChunk(Leaf leaf, ColumnChunkMetaData metadata, ByteSink bytes, @Nullable Adapter adapter)
      throws IOException {
    this.leaf = leaf;
    this.metadata = adapter == null ? metadata : null;
    this.adapter = adapter;
    rowAligned = leaf.maxRepetition == 0;
    ByteArrayInputStream in = new ByteArrayInputStream(bytes.array(), 0, bytes.size());
    while (in.available() > 0) {
      PageHeader header = Util.readPageHeader(in);
      int offset = bytes.size() - in.available();
      if (in.skip(header.getCompressed_page_size()) != header.getCompressed_page_size()) {
        throw new ParquetDecodingException("A page of column " + leaf + " overruns its chunk");
      }
      Page page = new Page(header, bytes.array(), offset, true);
      add(adapter == null ? page : adapter.adapt(page, metadata.getCodec()));
    }
  }

  /** Whether each page starts a row and knows its row count. Parquet 1.10 split rows of lists. */
  boolean isRowAligned() {
    return rowAligned;
  }

  @Nullable Dictionary decodeDictionary(PageCodec codec) throws IOException {
    return dictionaryPage == null ? null : codec.decodeDictionary(leaf, dictionaryPage);
  }

  /** The chunk as it is, or null if statistics or indexes must first be worked out. */
  @Nullable EncodedChunk unchanged() {
    if (metadata == null) {
      return null;
    }
    Statistics<?> statistics = metadata.getStatistics();
    boolean complete =
        rowAligned
            && !PageJoiner.hasLonePage(pages)
            && statistics != null
            && statistics.isNumNullsSet()
            && (statistics.hasNonNullValue()
                || statistics.getNumNulls() == metadata.getValueCount())
            && pages.stream().allMatch(page -> page.statistics != null);
    return complete ? new EncodedChunk(leaf, dictionaryPage, pages, statistics) : null;
  }

  /** The same for one that was adapted, with its statistics worked out from its pages. */
  @Nullable EncodedChunk measured(PageCodec codec, Entries buffer) throws IOException {
    return metadata != null || !rowAligned || PageJoiner.hasLonePage(pages)
        ? null
        : new EncodedChunk(
            leaf,
            dictionaryPage,
            pages,
            new ChunkStatistics(leaf, codec, buffer, decodeDictionary(codec)).of(pages));
  }

  void learnRowCounts(OffsetIndex index, int chunkRows) {
    List<PageLocation> locations = index.getPage_locations();
    if (locations.size() != pages.size()) {
      return;
    }
    long end = chunkRows;
    for (int i = pages.size() - 1; i >= 0; i--) {
      long start = locations.get(i).getFirst_row_index();
      pages.get(i).rowCount = (int) (end - start);
      end = start;
    }
    rowAligned = true;
  }

  void learnStatistics(ColumnIndex index) {
    if (index.getNull_pagesSize() != pages.size()
        || !index.isSetNull_counts()
        || (adapter != null && !adapter.trustsBounds())) {
      return;
    }
    for (int i = 0; i < pages.size(); i++) {
      Page page = pages.get(i);
      long nullCount = index.getNull_counts().get(i);
      if (nullCount == page.entryCount()) {
        page.statistics = leaf.statistics(null, null, nullCount);
      } else if (nullCount >= 0 && !index.getNull_pages().get(i)) {
        page.statistics =
            leaf.statistics(
                bytesOf(index.getMin_values().get(i)),
                bytesOf(index.getMax_values().get(i)),
                nullCount);
        page.boundsMayBeLoose = leaf.order == ValueOrder.UNSIGNED_BYTES;
      }
    }
  }

  private void add(Page page) {
    if (page.header.getType() == PageType.DICTIONARY_PAGE) {
      dictionaryPage = page;
      return;
    }
    DataPageHeader header = page.header.getData_page_header();
    if (header == null
        || (leaf.maxRepetition > 0 && header.getRepetition_level_encoding() != Encoding.RLE)
        || (leaf.maxDefinition > 0 && header.getDefinition_level_encoding() != Encoding.RLE)) {
      throw new ParquetDecodingException(
          "Column " + leaf + " has a kind of page that its footer does not announce");
    }
    // The column index takes their place, and Parquet 1.10 got them wrong around NaN.
    header.unsetStatistics();
    page.rowCount = page.entryCount();
    if (page.entryCount() > 0) {
      pages.add(page);
    }
  }

  private byte[] bytesOf(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return adapter == null ? bytes : adapter.adapt(bytes);
  }
}
