package io.hudisql.core.fetch;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** Reads through one stream of a file system on which a seek costs little. */
final class DiskBytes implements ByteSource {
  private final StoredFile file;
  private @Nullable FSDataInputStream in;

  DiskBytes(StoredFile file) {
    this.file = file;
  }

  @Override
  public int read(long position, byte[] target, int offset, int length) throws IOException {
    if (in == null) {
      in = file.files().open(file.path());
    }
    if (in.getPos() != position) {
      in.seek(position);
    }
    int count = in.read(target, offset, length);
    if (count <= 0) {
      throw file.wrongLength();
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    if (in != null) {
      in.close();
    }
  }
}
