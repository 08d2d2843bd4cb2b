package io.hudisql.core.parquet;

import org.apache.parquet.column.statistics.Statistics;
import org.jspecify.annotations.Nullable;

/** A run of one leaf's entries: their levels, and their values either PLAIN or as ids. */
final class Entries {
  private final Levels levels = new Levels();
  private final PlainValues plain;
  private final IntList ids = new IntList();
  private Leaf leaf;
  private @Nullable Dictionary dictionary;

  /** Holds ids into the dictionary, or PLAIN values if there is none. */
  Entries(Leaf leaf, @Nullable Dictionary dictionary) {
    this.leaf = leaf;
    this.dictionary = dictionary;
    plain = new PlainValues(leaf.width);
    levels.reset(leaf);
  }

  /** Empties this for another use, keeping its buffers. */
  void reset(Leaf newLeaf, @Nullable Dictionary newDictionary) {
    leaf = newLeaf;
    dictionary = newDictionary;
    levels.reset(newLeaf);
    plain.reset(newLeaf.width);
    ids.clear();
  }

  void clear() {
    reset(leaf, dictionary);
  }

  Leaf leaf() {
    return leaf;
  }

  Levels levels() {
    return levels;
  }

  @Nullable Dictionary dictionary() {
    return dictionary;
  }

  IntList ids() {
    return ids;
  }

  /** Where the bytes of the values are; see {@link #indexOf}. */
  PlainValues values() {
    return dictionary == null ? plain : dictionary.values();
  }

  /** The index in {@link #values()} of the value at a position among these entries' values. */
  int indexOf(int value) {
    return dictionary == null ? value : ids.get(value);
  }

  /** The size that counts towards a page's limit. */
  long byteSize() {
    return plain.bytes().size()
        + (long) Integer.BYTES * ids.size()
        + levelBytes(levels.entryCount());
  }

  /** By how much adding the selection would raise {@link #byteSize()}. */
  long byteSizeOf(RowCursor selection) {
    return levelBytes(selection.entryCount())
        + (dictionary == null
            ? selection.plainByteSize()
            : (long) Integer.BYTES * selection.valueCount());
  }

  /** Adds the entries that the cursor has selected. */
  void add(RowCursor selection) {
    levels.add(selection);
    if (dictionary == null) {
      addPlain(selection);
    } else {
      addIds(selection, dictionary);
    }
  }

  /** The exact statistics of these entries. Also marks their ids as used. */
  Statistics<?> measure() {
    if (levels.valueCount() == 0) {
      return leaf.statistics(null, null, levels.nullCount());
    }
    PlainValues values = values();
    IntList distinct = dictionary == null ? null : dictionary.markUsed(ids);
    Extremes extremes = new Extremes(leaf.order, values, distinct);
    return leaf.statistics(
        values.copyOf(extremes.min), values.copyOf(extremes.max), levels.nullCount());
  }

  void forEachValue(ValueSink sink) {
    PlainValues values = values();
    for (int i = 0, count = levels.valueCount(); i < count; i++) {
      int index = indexOf(i);
      sink.accept(values.bytes().array(), values.start(index), values.length(index));
    }
  }

  /** Only repetition lets levels outgrow the limit on a page's rows. */
  private int levelBytes(int entryCount) {
    return leaf.maxRepetition == 0 ? 0 : entryCount;
  }

  private void addPlain(RowCursor selection) {
    Entries source = selection.source();
    if (source.dictionary == null && !selection.isConstant()) {
      plain.addRange(source.plain, selection.value(), selection.valueCount());
      return;
    }
    for (int i = 0; i < selection.valueCount(); i++) {
      plain.addRange(source.values(), selection.indexOf(i), 1);
    }
  }

  private void addIds(RowCursor selection, Dictionary target) {
    Entries source = selection.source();
    PlainValues values = source.values();
    int from = selection.value();
    int count = selection.valueCount();
    if (selection.isConstant()) {
      ids.addRepeated(target.idOf(values, 0), count);
    } else if (source.dictionary == target) {
      ids.addRange(source.ids, from, count);
    } else {
      int first = ids.reserve(count);
      int[] elements = ids.array();
      for (int i = 0; i < count; i++) {
        elements[first + i] = target.idOf(values, source.indexOf(from + i));
      }
    }
  }
}
