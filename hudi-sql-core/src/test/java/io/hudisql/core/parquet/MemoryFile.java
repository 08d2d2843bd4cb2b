package io.hudisql.core.parquet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;

/** A file in a byte array. */
final class MemoryFile implements InputFile, OutputFile {
  private byte[] bytes = {};
  private boolean open;

  byte[] bytes() {
    return bytes;
  }

  boolean isOpenForWriting() {
    return open;
  }

  boolean contains(String text) {
    return new String(bytes, StandardCharsets.ISO_8859_1).contains(text);
  }

  @Override
  public long getLength() {
    return bytes.length;
  }

  @Override
  public SeekableInputStream newStream() {
    ByteArrayInputStream in = new ByteArrayInputStream(bytes);
    return new DelegatingSeekableInputStream(in) {
      @Override
      public long getPos() {
        return (long) bytes.length - in.available();
      }

      @Override
      public void seek(long position) throws IOException {
        in.reset();
        in.skipNBytes(position);
      }
    };
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    open = true;
    return new PositionOutputStream() {
      @Override
      public long getPos() {
        return out.size();
      }

      @Override
      public void write(int value) {
        out.write(value);
      }

      @Override
      public void write(byte[] source, int offset, int length) {
        out.write(source, offset, length);
      }

      @Override
      public void close() {
        bytes = out.toByteArray();
        open = false;
      }
    };
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return create(blockSizeHint);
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
