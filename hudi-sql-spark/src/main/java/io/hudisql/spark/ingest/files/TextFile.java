package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.SourceOptions;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** A text file's characters, up to the length that it was listed with. */
final class TextFile {
  static final int HEAD_CHARS = 128 << 10;

  /** Stands for bytes that the encoding lacks. Unicode keeps it for programs' own use. */
  static final char UNDECODABLE = '\ufdd0';

  private final InputFile file;
  private final Configuration conf;
  private final Charset charset;
  private final @Nullable CompressionCodec codec;

  /** The files' encoding. */
  static final class Decoding implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String charset;

    Decoding(SourceOptions options) {
      String given = options.take("encoding", "charset").orElse("UTF-8");
      try {
        charset = Charset.forName(given.trim()).name();
      } catch (IllegalArgumentException unknown) {
        throw options.invalid("'" + given + "' is not an encoding").causedBy(unknown);
      }
    }

    String charset() {
      return charset;
    }

    TextFile open(InputFile file, Configuration conf) {
      return new TextFile(file, conf, Charset.forName(charset));
    }

    Misfit failed() {
      return new Misfit(
          "it is not " + charset + " text. Set 'encoding', such as to windows-1252 or UTF-16");
    }
  }

  private TextFile(InputFile file, Configuration conf, Charset charset) {
    this.file = file;
    this.conf = conf;
    this.charset = charset;
    this.codec = new CompressionCodecFactory(conf).getCodec(file.path());
  }

  /** It may have {@link #UNDECODABLE}, unless it shows that the whole file is no such text. */
  String head() throws IOException {
    char[] head = new char[HEAD_CHARS];
    try (Reader text = lines(0, file.length(), true)) {
      String read = new String(head, 0, IOUtils.read(text, head));
      if (read.indexOf(UNDECODABLE) >= 0 && read.indexOf('\0') >= 0) {
        throw new CharacterCodingException();
      }
      return read;
    }
  }

  /** Whether a line's start can be found from any byte. */
  boolean canBeSplit() {
    return codec == null && "\n".getBytes(charset).length == 1;
  }

  /**
   * The lines that start in this range of bytes.
   *
   * @param marksBadBytes whether to give {@link #UNDECODABLE} for them, or else to fail
   */
  Reader lines(long start, long end, boolean marksBadBytes) throws IOException {
    CodingErrorAction onBadBytes =
        marksBadBytes ? CodingErrorAction.REPLACE : CodingErrorAction.REPORT;
    FSDataInputStream in = file.path().getFileSystem(conf).open(file.path());
    try {
      long until = lineStart(in, end);
      long from = lineStart(in, start);
      in.seek(from < until ? from : 0);
      InputStream bytes = bounded(in, until - from);
      return new InputStreamReader(
          BOMInputStream.builder()
              .setInputStream(codec == null ? bytes : codec.createInputStream(bytes))
              .get(),
          charset
              .newDecoder()
              .replaceWith(String.valueOf(UNDECODABLE))
              .onMalformedInput(onBadBytes)
              .onUnmappableCharacter(onBadBytes));
    } catch (IOException | RuntimeException failure) {
      in.close();
      throw failure;
    }
  }

  @SuppressWarnings("deprecation") // Spark 3.5.0's commons-io has no builder for it.
  private static InputStream bounded(InputStream in, long length) {
    return new BoundedInputStream(in, length);
  }

  /** The first at or after this offset. */
  private long lineStart(FSDataInputStream in, long offset) throws IOException {
    if (offset == 0 || offset >= file.length()) {
      return Math.min(offset, file.length());
    }
    in.seek(offset - 1);
    InputStream bytes = new BufferedInputStream(in);
    long position = offset;
    while (position < file.length() && bytes.read() != '\n') {
      position++;
    }
    return position;
  }
}
