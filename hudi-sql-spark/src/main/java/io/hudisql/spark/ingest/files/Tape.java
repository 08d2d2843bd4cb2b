package io.hudisql.spark.ingest.files;

import java.io.IOException;
import java.io.Reader;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Text that is kept as a parser reads it, so that a record can be quoted and the next one found.
 */
final class Tape extends Reader {
  static final int END = -1;

  private final Reader text;
  private final char lineEnd;
  private final char[] buffer = new char[8 << 10];
  private final StringBuilder kept = new StringBuilder();

  /** Offsets count from where the parser began. This is that of the first kept character. */
  private long first;

  private long served;
  private long passed;
  private long line = 1;
  private long column;
  private @Nullable IOException failure;

  Tape(Reader text, char lineEnd) {
    this.text = text;
    this.lineEnd = lineEnd;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (charAt(served) == END) {
      return END;
    }
    int count = Math.min(length, kept.length() - index(served));
    kept.getChars(index(served), index(served) + count, target, offset);
    served += count;
    return count;
  }

  int charAt(long offset) throws IOException {
    try {
      while (offset - first >= kept.length()) {
        int count = text.read(buffer);
        if (count < 0) {
          return END;
        }
        kept.append(buffer, 0, count);
      }
    } catch (IOException unreadable) {
      failure = unreadable;
      throw unreadable;
    }
    return kept.charAt(index(offset));
  }

  /** A parser may report a failure of the storage as one of the text. */
  void checkWasReadable() throws IOException {
    if (failure != null) {
      throw failure;
    }
  }

  /** The first offset from this one on that has none of the characters. */
  long skip(long offset, String characters) throws IOException {
    long at = offset;
    while (characters.indexOf(charAt(at)) >= 0) {
      at++;
    }
    return at;
  }

  /** Where the next line starts, or the text ends. */
  long nextLine(long offset) throws IOException {
    long at = offset;
    while (charAt(at) != END && charAt(at) != lineEnd) {
      at++;
    }
    return charAt(at) == END ? at : at + 1;
  }

  /** Without the line breaks at its end. */
  String between(long start, long end) {
    int until = (int) Math.min(end - first, kept.length());
    return StringUtils.stripEnd(kept.substring(Math.min(index(start), until), until), "\r\n");
  }

  /** Moves {@link #line} and {@link #column} to this offset. What is before it may be forgotten. */
  void pass(long offset) {
    for (; passed < offset && passed - first < kept.length(); passed++) {
      boolean ends = kept.charAt(index(passed)) == lineEnd;
      line += ends ? 1 : 0;
      column = ends ? 0 : column + 1;
    }
    if (index(passed) > Math.max(buffer.length, kept.length() / 2)) {
      kept.delete(0, index(passed));
      first = passed;
    }
  }

  long line() {
    return line;
  }

  long column() {
    return column;
  }

  /**
   * Readies the tape for a new parser, which is to read the opening and then go on at the offset.
   */
  void restart(long offset, String opening) {
    pass(offset);
    int start = index(passed);
    kept.insert(start, opening);
    first = -start;
    served = 0;
    passed = opening.length();
  }

  private int index(long offset) {
    return (int) (offset - first);
  }

  /** A parser closes its input when it fails, and the next one needs it. */
  @Override
  public void close() {}
}
