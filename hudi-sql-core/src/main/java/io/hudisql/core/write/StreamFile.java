package io.hudisql.core.write;

import java.io.ByteArrayOutputStream;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** A Parquet file that goes to a stream of the caller's choice. */
final class StreamFile implements OutputFile {
  private final PositionOutputStream stream;

  StreamFile(PositionOutputStream stream) {
    this.stream = stream;
  }

  /** In memory, for a log block: it states its length before its content. */
  static StreamFile into(ByteArrayOutputStream bytes) {
    return new StreamFile(
        new DelegatingPositionOutputStream(bytes) {
          @Override
          public long getPos() {
            return bytes.size();
          }
        });
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return stream;
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return stream;
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
