package io.hudisql.core.fetch;

import java.io.Closeable;
import java.io.IOException;

/** Where one stream gets a file's bytes from. */
interface ByteSource extends Closeable {
  /** Reads at least one of these bytes, which lie within the file, and says how many. */
  int read(long position, byte[] target, int offset, int length) throws IOException;

  @Override
  default void close() throws IOException {}
}
