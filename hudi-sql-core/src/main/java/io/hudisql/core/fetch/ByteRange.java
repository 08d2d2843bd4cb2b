package io.hudisql.core.fetch;

/** Consecutive bytes of a file. */
public final class ByteRange {
  final long start;
  final long end;

  public ByteRange(long start, long length) {
    this.start = start;
    this.end = start + length;
  }

  long length() {
    return end - start;
  }

  boolean contains(long position) {
    return start <= position && position < end;
  }
}
