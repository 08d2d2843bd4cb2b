package io.hudisql.core.parquet;

import java.io.IOException;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** Turns entries and dictionaries into version 1 pages, and back. */
final class PageCodec {
  private final Compression compression;
  private ByteSink body = new ByteSink();

  /** The last page of a key column, before and after compression. */
  private ByteSink keyBody = new ByteSink();

  private byte[] compressedKeys = {};

  PageCodec(Compression compression) {
    this.compression = compression;
  }

  Page encode(Entries entries) throws IOException {
    return encode(entries, false);
  }

  /**
   * @param isKey whether to expect the same page in another such column, as a text key is also the
   *     record key
   */
  Page encode(Entries entries, boolean isKey) throws IOException {
    Levels levels = entries.levels();
    Dictionary dictionary = entries.dictionary();
    body.clear();
    levels.encode(body);
    ByteSink plain = entries.values().bytes();
    if (dictionary != null) {
      body.write(dictionary.bitWidth());
      RunLengthEncoding.encode(entries.ids(), dictionary.bitWidth(), body);
    } else if (entries.leaf().isBoolean()) {
      packBooleans(plain);
    } else {
      body.write(plain.array(), 0, plain.size());
    }
    Encoding encoding = dictionary == null ? Encoding.PLAIN : Encoding.PLAIN_DICTIONARY;
    int size = body.size();
    byte[] compressed =
        dictionary != null || entries.leaf().isBoolean()
            ? compression.compress(body)
            : isKey ? compressKeys(entries.values()) : compression.compress(body, entries.values());
    Page page = page(PageType.DATA_PAGE, size, compressed);
    page.header.setData_page_header(
        new DataPageHeader(levels.entryCount(), encoding, Encoding.RLE, Encoding.RLE));
    page.rowCount = levels.rowCount();
    page.statistics = entries.measure();
    page.idsAreMarked = true;
    return page;
  }

  Page encode(Dictionary dictionary) throws IOException {
    Page page = dictionary.unchangedPage();
    if (page == null) {
      PlainValues values = dictionary.values();
      page =
          page(
              PageType.DICTIONARY_PAGE,
              values.bytes().size(),
              compression.compress(values.bytes(), values));
      page.header.setDictionary_page_header(
          new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN_DICTIONARY));
    }
    return page;
  }

  /** Replaces the content of {@code out} with a data page of a chunk that has this dictionary. */
  void decode(Leaf leaf, Page page, @Nullable Dictionary dictionary, Entries out)
      throws IOException {
    if (page.usesDictionary() && dictionary == null) {
      throw new ParquetDecodingException("Column " + leaf + " lacks its dictionary page");
    }
    decompress(leaf, page);
    out.reset(leaf, page.usesDictionary() ? dictionary : null);
    int position = out.levels().decode(body, page.entryCount());
    int valueCount = out.levels().valueCount();
    if (page.usesDictionary()) {
      RunLengthEncoding.decode(body, position + 1, body.array()[position], valueCount, out.ids());
    } else if (leaf.isBoolean()) {
      unpackBooleans(position, valueCount, out.values());
    } else {
      out.values().addEncoded(body, position, valueCount);
    }
  }

  Dictionary decodeDictionary(Leaf leaf, Page page) throws IOException {
    decompress(leaf, page);
    PlainValues values = new PlainValues(leaf.width);
    values.addEncoded(body, 0, page.header.getDictionary_page_header().getNum_values());
    return new Dictionary(values, page);
  }

  private byte[] compressKeys(PlainValues values) throws IOException {
    if (!body.hasContentOf(keyBody) || body.size() == 0) {
      compressedKeys = compression.compress(body, values);
      ByteSink free = keyBody;
      keyBody = body;
      body = free;
    }
    return compressedKeys;
  }

  private static Page page(PageType type, int size, byte[] compressed) {
    return new Page(new PageHeader(type, size, compressed.length), compressed, 0, false);
  }

  private void decompress(Leaf leaf, Page page) throws IOException {
    // Without this check, a damaged page would be written again under a valid checksum.
    page.requireIntact(leaf.path);
    compression.decompress(
        page.bytes, page.offset, page.compressedSize(), page.uncompressedSize(), body);
  }

  private void packBooleans(ByteSink flags) {
    for (int i = 0; i < flags.size(); i += Byte.SIZE) {
      // The product gathers the low bit of each of the word's bytes in its top byte.
      body.write((int) ((flags.wordAt(i, flags.size() - i) * 0x0102040810204080L) >>> 56));
    }
  }

  private void unpackBooleans(int position, int count, PlainValues out) {
    byte[] packed = body.array();
    for (int i = 0; i < count; i++) {
      int offset = out.reserve(1);
      out.bytes().array()[offset] = (byte) ((packed[position + (i >>> 3)] >>> (i & 7)) & 1);
    }
  }
}
