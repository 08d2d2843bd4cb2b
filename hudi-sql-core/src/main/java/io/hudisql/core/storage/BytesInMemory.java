package io.hudisql.core.storage;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hudi.io.SeekableDataInputStream;

/**
 * A file's content as Hudi's stream. Hudi's own for this fails where its log reader expects the
 * end.
 */
final class BytesInMemory extends SeekableDataInputStream {
  private final int length;

  BytesInMemory(byte[] bytes, int offset, int length) {
    super(new ByteArrayInputStream(bytes, offset, length));
    this.length = length;
  }

  @Override
  public long getPos() throws IOException {
    return (long) length - in.available();
  }

  @Override
  public void seek(long position) throws IOException {
    in.reset();
    if (in.skip(position) != position) {
      throw new EOFException("Cannot seek to " + position + " in " + length + " bytes");
    }
  }
}
