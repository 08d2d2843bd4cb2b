package io.hudisql.core.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * Compresses and decompresses pages. Zstandard and Snappy run straight on arrays, as their Hadoop
 * streams copy each page several times and set up a context for it.
 */
final class Compression implements Closeable {
  /** Those that every cluster can decode. */
  static final Set<CompressionCodecName> COMMON =
      Collections.unmodifiableSet(
          EnumSet.of(
              CompressionCodecName.UNCOMPRESSED,
              CompressionCodecName.SNAPPY,
              CompressionCodecName.GZIP,
              CompressionCodecName.ZSTD));

  private static final String ZSTD_LEVEL_KEY = "parquet.compression.codec.zstd.level";
  private static final int DEFAULT_ZSTD_LEVEL = 1;
  private static final int INITIAL_STREAM_BUFFER = 4096;

  private final CompressionCodecName codec;
  private final Configuration conf;
  private final ByteSink compressed = new ByteSink();
  private final Map<CompressionCodecName, Compression> siblings =
      new EnumMap<>(CompressionCodecName.class);
  private @Nullable ZstdCompressCtx zstdCompressor;
  private @Nullable ZstdDecompressCtx zstdDecompressor;
  private @Nullable CompressionCodecFactory otherCodecs;

  Compression(CompressionCodecName codec, Configuration conf) {
    this.codec = codec;
    this.conf = conf;
  }

  CompressionCodecName codec() {
    return codec;
  }

  /** The same for another codec. It is closed with this one. */
  Compression of(CompressionCodecName other) {
    return other == codec
        ? this
        : siblings.computeIfAbsent(other, name -> new Compression(name, conf));
  }

  /** For a page that ends with these values. */
  byte[] compress(ByteSink page, PlainValues values) throws IOException {
    return codec == CompressionCodecName.ZSTD && new CounterFrame(page, compressed).write(values)
        ? Arrays.copyOf(compressed.array(), compressed.size())
        : compress(page);
  }

  byte[] compress(ByteSink page) throws IOException {
    byte[] in = page.array();
    int length = page.size();
    compressed.clear();
    switch (codec) {
      case UNCOMPRESSED:
        return Arrays.copyOf(in, length);
      case ZSTD:
        compressed.reserve(Math.toIntExact(Zstd.compressBound(length)));
        compressed.truncate(
            zstdCompressor()
                .compressByteArray(compressed.array(), 0, compressed.size(), in, 0, length));
        break;
      case SNAPPY:
        compressed.reserve(Snappy.maxCompressedLength(length));
        compressed.truncate(Snappy.compress(in, 0, length, compressed.array(), 0));
        break;
      default:
        otherCodecs()
            .getCompressor(codec)
            .compress(BytesInput.from(in, 0, length))
            .writeAllTo(compressed);
    }
    return Arrays.copyOf(compressed.array(), compressed.size());
  }

  /** Replaces the content of {@code out} with the {@code size} bytes that the input holds. */
  void decompress(byte[] in, int offset, int length, int size, ByteSink out) throws IOException {
    out.clear();
    if (size == 0) {
      return;
    }
    switch (codec) {
      case UNCOMPRESSED:
        out.write(in, offset, length);
        break;
      case ZSTD:
        out.reserve(size);
        out.truncate(
            zstdDecompressor().decompressByteArray(out.array(), 0, size, in, offset, length));
        break;
      case SNAPPY:
        // Snappy does not check the room in its output, so it gets what it says that it needs.
        requireSize(Snappy.uncompressedLength(in, offset, length), size);
        out.reserve(size);
        Snappy.uncompress(in, offset, length, out.array(), 0);
        break;
      default:
        otherCodecs()
            .getDecompressor(codec)
            .decompress(BytesInput.from(in, offset, length), size)
            .writeAllTo(out);
    }
    requireSize(out.size(), size);
  }

  @Override
  public void close() {
    siblings.values().forEach(Compression::close);
    if (zstdCompressor != null) {
      zstdCompressor.close();
      zstdCompressor = null;
    }
    if (zstdDecompressor != null) {
      zstdDecompressor.close();
      zstdDecompressor = null;
    }
    if (otherCodecs != null) {
      otherCodecs.release();
      otherCodecs = null;
    }
  }

  private static void requireSize(int actual, int declared) {
    if (actual != declared) {
      throw new ParquetDecodingException(
          "A page has " + actual + " bytes, but its header says " + declared);
    }
  }

  private ZstdCompressCtx zstdCompressor() {
    if (zstdCompressor == null) {
      int level = conf.getInt(ZSTD_LEVEL_KEY, DEFAULT_ZSTD_LEVEL);
      zstdCompressor = new ZstdCompressCtx().setLevel(level);
    }
    return zstdCompressor;
  }

  private ZstdDecompressCtx zstdDecompressor() {
    if (zstdDecompressor == null) {
      zstdDecompressor = new ZstdDecompressCtx();
    }
    return zstdDecompressor;
  }

  private CompressionCodecFactory otherCodecs() {
    if (otherCodecs == null) {
      otherCodecs = new CodecFactory(conf, INITIAL_STREAM_BUFFER);
    }
    return otherCodecs;
  }
}
