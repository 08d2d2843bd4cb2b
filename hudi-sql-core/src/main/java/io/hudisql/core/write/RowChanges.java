package io.hudisql.core.write;

import java.io.IOException;

/** Takes the changes to one slice's stored rows, in rising order of position. */
public interface RowChanges {
  void update(long position, byte[] key, RowValues row) throws IOException;

  void delete(long position, byte[] key) throws IOException;
}
