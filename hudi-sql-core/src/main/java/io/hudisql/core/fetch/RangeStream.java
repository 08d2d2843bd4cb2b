package io.hudisql.core.fetch;

import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSInputStream;

/** A range of a stored file, as a file of its own. */
final class RangeStream extends FSInputStream {
  private final StoredFile file;
  private final ByteSource source;
  private final ByteRange range;
  private final byte[] oneByte = new byte[1];
  private long position;

  RangeStream(StoredFile file, ByteSource source, ByteRange range) {
    this.file = file;
    this.source = source;
    this.range = range;
  }

  @Override
  public int read() {
    return read(oneByte, 0, 1) < 0 ? -1 : oneByte[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    int wanted = (int) Math.min(length, range.length() - position);
    if (wanted == 0) {
      return length == 0 ? 0 : -1;
    }
    try {
      int count = source.read(range.start + position, target, offset, wanted);
      position += count;
      return count;
    } catch (IOException failure) {
      throw Damage.inStorage(file.path(), failure);
    }
  }

  @Override
  public void seek(long target) throws EOFException {
    if (target < 0 || target > range.length()) {
      throw new EOFException("It refers to byte " + target + " of " + range.length());
    }
    position = target;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public boolean seekToNewSource(long target) {
    return false;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
