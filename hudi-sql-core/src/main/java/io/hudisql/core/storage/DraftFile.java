package io.hudisql.core.storage;

import io.hudisql.table.storage.HadoopFiles;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file that gets its name only once it is whole. If any write fails, closing deletes it. */
final class DraftFile extends OutputStream {
  private final FileSystem files;
  private final Path path;
  private final Path draft;
  private final FSDataOutputStream out;
  private boolean sound = true;
  private boolean closed;

  DraftFile(FileSystem files, Path path) throws IOException {
    this.files = files;
    this.path = path;
    draft = HadoopFiles.draftOf(path);
    out = files.create(draft, true);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    boolean wasSound = sound;
    sound = false;
    out.write(bytes, offset, length);
    sound = wasSound;
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    boolean named = false;
    try {
      try (FSDataOutputStream closing = out) {
        closing.hsync();
      }
      named = sound && !files.exists(path) && files.rename(draft, path);
    } finally {
      if (!named) {
        files.delete(draft, false);
      }
    }
    if (!named) {
      throw new IOException("Could not write " + path);
    }
  }
}
