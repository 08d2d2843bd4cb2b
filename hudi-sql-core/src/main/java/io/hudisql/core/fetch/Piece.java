package io.hudisql.core.fetch;

/** Consecutive bytes of a file, in memory. */
final class Piece {
  final ByteRange range;
  private final byte[] bytes;

  Piece(ByteRange range, byte[] bytes) {
    this.range = range;
    this.bytes = bytes;
  }

  /** Copies what it has of these bytes, which start within it, and says how many that is. */
  int copy(long position, byte[] target, int offset, int length) {
    int count = (int) Math.min(length, range.end - position);
    System.arraycopy(bytes, (int) (position - range.start), target, offset, count);
    return count;
  }
}
