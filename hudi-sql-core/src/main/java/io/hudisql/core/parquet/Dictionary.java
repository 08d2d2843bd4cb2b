package io.hudisql.core.parquet;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;
import org.jspecify.annotations.Nullable;

/** The distinct values of a column chunk, numbered in an open-addressing table. */
final class Dictionary {
  private static final int MIN_SLOTS = 16;

  private final PlainValues values;

  /** The page that these values came from, while it still holds all of them. */
  private @Nullable Page page;

  /** Ids plus one. Built on the first look-up, which deletes and unchanged chunks never make. */
  private int[] slots = {};

  private long[] fingerprints = {};

  /** For each id, the last call of {@link #markUsed} that met it, or 0. */
  private int[] lastUse = {};

  private int markCalls;
  private int usedCount;

  Dictionary(Leaf leaf) {
    this(new PlainValues(leaf.width), null);
  }

  Dictionary(PlainValues values, @Nullable Page page) {
    this.values = values;
    this.page = page;
  }

  PlainValues values() {
    return values;
  }

  @Nullable Page unchangedPage() {
    return page;
  }

  int size() {
    return values.count();
  }

  int byteSize() {
    return values.bytes().size();
  }

  int bitWidth() {
    return BytesUtils.getWidthFromMaxInt(Math.max(1, size() - 1));
  }

  /** The id of a value, which is added if it is new. */
  int idOf(PlainValues source, int index) {
    if (size() >= fingerprints.length) {
      grow();
    }
    long fingerprint = source.fingerprint(index);
    int mask = slots.length - 1;
    int slot = (int) PlainValues.mix(fingerprint) & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      int id = slots[slot] - 1;
      if (fingerprints[id] == fingerprint
          && (source.hasUniqueFingerprint(index) || values.isEqual(id, source, index))) {
        return id;
      }
    }
    int id = size();
    slots[slot] = id + 1;
    fingerprints[id] = fingerprint;
    values.addRange(source, index, 1);
    page = null;
    return id;
  }

  /** Notes that a page of the output has these ids, and returns each of them once. */
  IntList markUsed(IntList ids) {
    if (lastUse.length < size()) {
      lastUse = Arrays.copyOf(lastUse, Math.max(size(), 2 * lastUse.length));
    }
    int call = ++markCalls;
    IntList distinct = new IntList();
    int[] elements = ids.array();
    int[] uses = lastUse;
    for (int i = 0, count = ids.size(); i < count; i++) {
      int id = elements[i];
      if (uses[id] != call) {
        usedCount += uses[id] == 0 ? 1 : 0;
        uses[id] = call;
        distinct.add(id);
      }
    }
    return distinct;
  }

  void forgetUses() {
    Arrays.fill(lastUse, 0);
    usedCount = 0;
  }

  /** Whether a value from this id on is a FLOAT's or a DOUBLE's -0.0. */
  boolean hasNegativeZero(int firstId) {
    for (int id = firstId; id < size(); id++) {
      int length = values.length(id);
      if (values.bytes().wordAt(values.start(id), length) == 1L << (length * Byte.SIZE - 1)) {
        return true;
      }
    }
    return false;
  }

  boolean isUsed(int id) {
    return id < lastUse.length && lastUse[id] != 0;
  }

  int usedCount() {
    return usedCount;
  }

  private void grow() {
    int known = Math.min(fingerprints.length, size());
    slots = new int[Math.max(MIN_SLOTS, Integer.highestOneBit(size()) * 8)];
    fingerprints = Arrays.copyOf(fingerprints, slots.length / 2);
    int mask = slots.length - 1;
    for (int id = 0; id < size(); id++) {
      if (id >= known) {
        fingerprints[id] = values.fingerprint(id);
      }
      int slot = (int) PlainValues.mix(fingerprints[id]) & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = id + 1;
    }
  }
}
