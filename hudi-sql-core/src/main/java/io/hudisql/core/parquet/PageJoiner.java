package io.hudisql.core.parquet;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins each page of one row to a neighbour, so that its chunk can keep a column index. */
final class PageJoiner {
  /** Beyond this a join is not worth its memory, and {@link LoneRows} keeps readers safe. */
  private static final long MAX_JOINED_BYTES = 16 << 20;

  private final Leaf leaf;
  private final PageCodec codec;
  private final Entries decoded;
  private final @Nullable Dictionary dictionary;

  PageJoiner(Leaf leaf, PageCodec codec, Entries buffer, @Nullable Dictionary dictionary) {
    this.leaf = leaf;
    this.codec = codec;
    this.decoded = buffer;
    this.dictionary = dictionary;
  }

  static boolean hasLonePage(List<Page> pages) {
    return pages.size() > 1 && pages.stream().anyMatch(page -> page.rowCount == 1);
  }

  void joinLonePages(List<Page> pages) throws IOException {
    for (int i = 0; i < pages.size(); i++) {
      if (pages.get(i).rowCount == 1 && !join(pages, i) && join(pages, i - 1)) {
        i--;
      }
    }
  }

  /** Makes one page of this one and the next, if both exist and are small enough. */
  private boolean join(List<Page> pages, int first) throws IOException {
    if (first < 0 || first + 1 >= pages.size()) {
      return false;
    }
    List<Page> pair = pages.subList(first, first + 2);
    Entries joined = new Entries(leaf, pair.get(1).usesDictionary() ? dictionary : null);
    for (Page page : pair) {
      codec.decode(leaf, page, dictionary, decoded);
      RowCursor rows = RowCursor.selectAll(decoded);
      if (joined.byteSize() + joined.byteSizeOf(rows) > MAX_JOINED_BYTES) {
        return false;
      }
      joined.add(rows);
    }
    if (dictionary != null && pair.get(0).usesDictionary() && joined.dictionary() == null) {
      dictionary.forgetUses();
      pages.forEach(page -> page.idsAreMarked = false);
    }
    pair.clear();
    pages.add(first, codec.encode(joined));
    return true;
  }
}
