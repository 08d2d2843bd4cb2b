package io.hudisql.core.parquet;

import io.hudisql.core.parquet.ColumnMatch.Origin;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Fits the pages of a file of another layout to this one's codec, definition levels and types. It
 * never takes a page apart into rows, and leaves a dictionary's ids as they are.
 */
final class PageAdapter {
  private final Compression compression;
  private final ByteSink stored = new ByteSink();
  private final ByteSink fitted = new ByteSink();
  private final Levels levels = new Levels();

  PageAdapter(Compression compression) {
    this.compression = compression;
  }

  SourceChunk.Adapter of(Origin origin, Leaf leaf) {
    return new SourceChunk.Adapter() {
      @Override
      public Page adapt(Page page, CompressionCodecName codec) throws IOException {
        page.requireIntact(origin.leaf.path);
        return fit(page, codec, origin, leaf);
      }

      /** Some writers leave NaN out of their bounds, and INT96 has no agreed order. */
      @Override
      public boolean trustsBounds() {
        return !leaf.isFloatingPoint() && origin.change != ValueChange.INT96_TO_MICROS;
      }

      @Override
      public byte[] adapt(byte[] bound) {
        stored.clear();
        fitted.clear();
        stored.write(bound, 0, bound.length);
        origin.change.apply(stored, 0, origin.leaf, leaf, fitted);
        return Arrays.copyOf(fitted.array(), fitted.size());
      }
    };
  }

  private Page fit(Page page, CompressionCodecName codec, Origin origin, Leaf leaf)
      throws IOException {
    boolean hasLevels = page.header.isSetData_page_header();
    boolean gainsLevels = hasLevels && leaf.maxDefinition > origin.leaf.maxDefinition;
    ValueChange change = hasLevels && page.usesDictionary() ? ValueChange.NONE : origin.change;
    boolean keepsValues = change == ValueChange.NONE && codec == compression.codec();
    if (keepsValues && !gainsLevels) {
      return page;
    }
    stored.clear();
    fitted.clear();
    if (keepsValues && origin.leaf.maxDefinition == 0 && codec == CompressionCodecName.SNAPPY) {
      translateLevels(page, origin);
      return withSnappyPrefix(page);
    }
    compression
        .of(codec)
        .decompress(
            page.bytes, page.offset, page.compressedSize(), page.uncompressedSize(), stored);
    change.apply(stored, hasLevels ? translateLevels(page, origin) : 0, origin.leaf, leaf, fitted);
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
