package io.hudisql.core.parquet;

import org.apache.parquet.bytes.BytesUtils;

/** The repetition and definition levels of a run of entries. */
final class Levels {
  /** Empty unless the leaf repeats. */
  private final IntList repetitions = new IntList();

  /** Empty until the first entry without a value, which spares most columns all level work. */
  private final IntList definitions = new IntList();

  private int maxRepetition;
  private int maxDefinition;
  private int entryCount;
  private int nullCount;

  /** Entries that continue a row. */
  private int repeatCount;

  void reset(Leaf leaf) {
    maxRepetition = leaf.maxRepetition;
    maxDefinition = leaf.maxDefinition;
    repetitions.clear();
    definitions.clear();
    entryCount = 0;
    nullCount = 0;
    repeatCount = 0;
  }

  int entryCount() {
    return entryCount;
  }

  int nullCount() {
    return nullCount;
  }

  int valueCount() {
    return entryCount - nullCount;
  }

  int rowCount() {
    return entryCount - repeatCount;
  }

  long memorySize() {
    return (long) Integer.BYTES * (repetitions.size() + definitions.size());
  }

  void addValue(int repetition) {
    if (nullCount > 0) {
      definitions.add(maxDefinition);
    }
    addEntry(repetition);
  }

  void addNull(int repetition, int definition) {
    spellOutDefinitions();
    definitions.add(definition);
    nullCount++;
    addEntry(repetition);
  }

  /** Adds the entries that the cursor has selected. */
  void add(RowCursor selection) {
    Levels source = selection.source().levels();
    int count = selection.entryCount();
    if (maxRepetition > 0) {
      repetitions.addRange(source.repetitions, selection.entry(), count);
      repeatCount += count - selection.rowCount();
    }
    if (selection.valueCount() < count) {
      spellOutDefinitions();
      definitions.addRange(source.definitions, selection.entry(), count);
      nullCount += count - selection.valueCount();
    } else if (nullCount > 0) {
      definitions.addRepeated(maxDefinition, count);
    }
    entryCount += count;
  }

  /** How many entries make up the rows that start at the entry. */
  int entriesInRows(int entry, int rows) {
    if (repeatCount == 0) {
      return rows;
    }
    int end = entry;
    for (int row = 0; row < rows; row++) {
      do {
        end++;
      } while (end < entryCount && repetitions.get(end) != 0);
    }
    return end - entry;
  }

  int valuesInEntries(int entry, int count) {
    return nullCount == 0 ? count : definitions.count(maxDefinition, entry, entry + count);
  }

  boolean isEqual(int entry, Levels other, int otherEntry) {
    return definition(entry) == other.definition(otherEntry)
        && (maxRepetition == 0 || repetitions.get(entry) == other.repetitions.get(otherEntry));
  }

  /** Writes the levels as a version 1 data page starts. */
  void encode(ByteSink page) {
    if (maxRepetition > 0) {
      encodeSection(repetitions, maxRepetition, page);
    }
    if (maxDefinition > 0) {
      encodeSection(definitions, maxDefinition, page);
    }
  }

  /** Fills these empty levels from the start of a page, and returns where its values start. */
  int decode(ByteSink page, int count) {
    int position = 0;
    entryCount = count;
    if (maxRepetition > 0) {
      position = decodeSection(page, position, maxRepetition, repetitions);
      repeatCount = count - repetitions.count(0, 0, count);
    }
    if (maxDefinition > 0) {
      position = decodeSection(page, position, maxDefinition, definitions);
      nullCount = count - definitions.count(maxDefinition, 0, count);
      if (nullCount == 0) {
        definitions.clear();
      }
    }
    return position;
  }

  /** Puts each definition level's entry in the table in its place. */
  void translate(int[] table) {
    maxDefinition = table[maxDefinition];
    int[] levels = definitions.array();
    for (int i = 0; i < definitions.size(); i++) {
      levels[i] = table[levels[i]];
    }
  }

  private int definition(int entry) {
    return nullCount == 0 ? maxDefinition : definitions.get(entry);
  }

  private void addEntry(int repetition) {
    entryCount++;
    if (maxRepetition > 0) {
      repetitions.add(repetition);
      repeatCount += repetition == 0 ? 0 : 1;
    }
  }

  private void spellOutDefinitions() {
    if (nullCount == 0) {
      definitions.addRepeated(maxDefinition, entryCount);
    }
  }

  private void encodeSection(IntList levels, int maxLevel, ByteSink page) {
    int lengthAt = page.reserve(Integer.BYTES);
    int bitWidth = BytesUtils.getWidthFromMaxInt(maxLevel);
    if (levels.size() == 0) {
      RunLengthEncoding.encodeRun(maxLevel, entryCount, bitWidth, page);
    } else {
      RunLengthEncoding.encode(levels, bitWidth, page);
    }
    page.putInt(lengthAt, page.size() - lengthAt - Integer.BYTES);
  }

  private int decodeSection(ByteSink page, int position, int maxLevel, IntList levels) {
    int start = position + Integer.BYTES;
    RunLengthEncoding.decode(
        page, start, BytesUtils.getWidthFromMaxInt(maxLevel), entryCount, levels);
    return start + page.intAt(position);
  }
}
