package io.hudisql.core.parquet;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops the values that no row uses from a chunk's dictionary, so that a deleted value leaves the
 * file. The last values move into the gaps, and only pages that refer to those are encoded again.
 * Overwriting in place would be cheaper still, but Arrow needs a dictionary's values to be
 * distinct.
 */
final class DictionarySweep {
  private final Leaf leaf;
  private final PageCodec codec;
  private final Entries decoded;
  private final Dictionary dictionary;

  DictionarySweep(Leaf leaf, PageCodec codec, Entries buffer, Dictionary dictionary) {
    this.leaf = leaf;
    this.codec = codec;
    this.decoded = buffer;
    this.dictionary = dictionary;
  }

  /**
   * Replaces pages in the list as needed, and returns their dictionary, or null if none is left.
   */
  @Nullable Dictionary dropUnusedValues(List<Page> pages) throws IOException {
    markPages(pages);
    int kept = dictionary.usedCount();
    if (kept == 0) {
      renumber(pages, null, new int[0]);
      return null;
    }
    if (kept == dictionary.size()) {
      return dictionary;
    }
    PlainValues values = new PlainValues(leaf.width);
    int[] movedTo = new int[dictionary.size() - kept];
    int last = dictionary.size();
    for (int id = 0; id < kept; id++) {
      int oldId = id;
      if (!dictionary.isUsed(id)) {
        do {
          last--;
        } while (!dictionary.isUsed(last));
        oldId = last;
        movedTo[oldId - kept] = id;
      }
      values.addRange(dictionary.values(), oldId, 1);
    }
    Dictionary swept = new Dictionary(values, null);
    if (last < dictionary.size()) {
      renumber(pages, swept, movedTo);
    }
    return swept;
  }

  /** Newly encoded pages have marked their ids already, and often those are all there are. */
  private void markPages(List<Page> pages) throws IOException {
    for (Page page : pages) {
      if (!page.idsAreMarked
          && page.usesDictionary()
          && dictionary.usedCount() < dictionary.size()) {
        codec.decode(leaf, page, dictionary, decoded);
        dictionary.markUsed(decoded.ids());
      }
    }
  }

  private void renumber(List<Page> pages, @Nullable Dictionary swept, int[] movedTo)
      throws IOException {
    for (int i = 0; i < pages.size(); i++) {
      if (!pages.get(i).usesDictionary()) {
        continue;
      }
      codec.decode(leaf, pages.get(i), swept == null ? dictionary : swept, decoded);
      if (swept == null) {
        Entries nulls = new Entries(leaf, null);
        nulls.add(RowCursor.selectAll(decoded));
        pages.set(i, codec.encode(nulls));
      } else if (renumber(decoded.ids(), swept.size(), movedTo)) {
        pages.set(i, codec.encode(decoded));
      }
    }
  }

  private static boolean renumber(IntList ids, int firstMoved, int[] movedTo) {
    boolean changed = false;
    int[] elements = ids.array();
    for (int i = 0; i < ids.size(); i++) {
      if (elements[i] >= firstMoved) {
        elements[i] = movedTo[elements[i] - firstMoved];
        changed = true;
      }
    }
    return changed;
  }
}
