package io.hudisql.core.parquet;

import io.hudisql.core.parquet.ColumnMatch.Origin;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Fits the pages of another table's file to this one's codec and definition levels. Their values
 * are never decoded.
 */
final class PageAdapter {
  private final Compression compression;
  private final ByteSink stored = new ByteSink();
  private final ByteSink fitted = new ByteSink();
  private final Levels levels = new Levels();

  PageAdapter(Compression compression) {
    this.compression = compression;
  }

  Page adapt(Page page, CompressionCodecName codec, Origin origin, Leaf leaf) throws IOException {
    page.requireIntact(origin.leaf.path);
    boolean gainsLevels =
        page.header.isSetData_page_header() && leaf.maxDefinition > origin.leaf.maxDefinition;
    if (!gainsLevels && codec == compression.codec()) {
      return page;
    }
    stored.clear();
    fitted.clear();
    if (gainsLevels
        && origin.leaf.maxDefinition == 0
        && codec == CompressionCodecName.SNAPPY
        && codec == compression.codec()) {
      translateLevels(page, origin);
      return withSnappyPrefix(page);
    }
    compression
        .of(codec)
        .decompress(
            page.bytes, page.offset, page.compressedSize(), page.uncompressedSize(), stored);
    int values = gainsLevels ? translateLevels(page, origin) : 0;
    fitted.write(stored.array(), values, stored.size() - values);
    return replacing(page, fitted.size(), compression.compress(fitted), false);
  }

  /** Starts the fitted page, and says where the values of the stored one start. */
  private int translateLevels(Page page, Origin origin) {
    levels.reset(origin.leaf);
    int values = levels.decode(stored, page.entryCount());
    levels.translate(origin.levels);
    levels.encode(fitted);
    page.header.getData_page_header().setDefinition_level_encoding(Encoding.RLE);
    return values;
  }

  /**
   * Spark writes a column that cannot be NULL without levels. Snappy's stream is a length and then
   * elements that only look back, so the few bytes of levels can go in front as one literal.
   */
  private Page withSnappyPrefix(Page page) {
    int size = fitted.size() + page.uncompressedSize();
    int rest = size;
    for (; rest >= 0x80; rest >>>= 7) {
      stored.write(rest | 0x80);
    }
    stored.write(rest);
    stored.write((fitted.size() - 1) << 2);
    stored.write(fitted.array(), 0, fitted.size());
    int elements = page.offset + 1;
    while (page.bytes[elements - 1] < 0) {
      elements++;
    }
    int length = page.offset + page.compressedSize() - elements;
    byte[] bytes = Arrays.copyOf(stored.array(), stored.size() + length);
    System.arraycopy(page.bytes, elements, bytes, stored.size(), length);
    return replacing(page, size, bytes, true);
  }

  private static Page replacing(Page page, int size, byte[] compressed, boolean copied) {
    PageHeader header = page.header.deepCopy();
    header.setUncompressed_page_size(size).setCompressed_page_size(compressed.length).unsetCrc();
    return new Page(header, compressed, 0, copied);
  }
}
