package io.hudisql.core.fetch;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.parquet.SourceFile;
import io.hudisql.table.storage.SmallObjects;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.statistics.BinaryStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** A base file, or a Parquet block of a log. Footers never change, so the recent ones are kept. */
public final class StoredParquet implements InputFile {
  private static final long FOOTER_CACHE_BYTES = 64 << 20;
  private static final int BYTES_PER_CHUNK = 600;

  private static final Cache<List<Object>, ParquetMetadata> FOOTERS =
      Caffeine.newBuilder()
          .maximumWeight(FOOTER_CACHE_BYTES)
          .weigher((List<Object> key, ParquetMetadata footer) -> memoryOf(footer))
          .softValues()
          .build();

  private final StoredFile file;
  private final ByteRange range;
  private final Configuration conf;
  private @Nullable ParquetMetadata footer;

  public StoredParquet(StoredFile file, Configuration conf) {
    this(file, new ByteRange(0, file.length()), conf);
  }

  public StoredParquet(StoredFile file, ByteRange range, Configuration conf) {
    this.file = file;
    this.range = range;
    this.conf = conf;
  }

  /**
   * Its footer will be read afresh: another format may give new content an old path and length.
   *
   * @param pagesFollow whether the pages will be read too
   */
  public static StoredParquet ofAnotherTable(
      FileSystem files, Path path, long length, boolean pagesFollow, Configuration conf) {
    SmallObjects.forget(path, length);
    StoredParquet parquet =
        new StoredParquet(new StoredFile(files, path, length, pagesFollow), conf);
    FOOTERS.invalidate(parquet.key());
    if (pagesFollow) {
      parquet.file.expectWholeRead();
    }
    return parquet;
  }

  public StoredFile file() {
    return file;
  }

  public ParquetMetadata footer() {
    if (footer == null) {
      file.checkLengthIfFree();
      footer = FOOTERS.getIfPresent(key());
    }
    return footer == null ? readFooter() : footer;
  }

  boolean hasFooterAtHand() {
    return FOOTERS.getIfPresent(key()) != null;
  }

  /** Reads the footer afresh, and every page, which must match its checksum if it has one. */
  public void checkPages() {
    ParquetMetadata fresh = readFooter();
    if (fresh.getFileMetaData().getFileDecryptor() != null) {
      return;
    }
    try (SourceFile source = new SourceFile(newStreamOfRowGroups(), fresh)) {
      source.checkPages();
    } catch (IOException | RuntimeException failure) {
      throw file.explain(failure);
    }
  }

  private ParquetMetadata readFooter() {
    file.checkLength();
    ParquetMetadata read;
    try (SeekableInputStream in = newStream()) {
      // An encrypted footer needs the keys that the configuration and the path lead to.
      read =
          ParquetFileReader.readFooter(
              this, HadoopReadOptions.builder(conf, file.path()).build(), in);
    } catch (IOException | RuntimeException failure) {
      throw file.explain(failure);
    }
    // Another session may have no right to those keys.
    if (read.getFileMetaData().getFileDecryptor() == null) {
      FOOTERS.put(key(), read);
    }
    footer = read;
    return read;
  }

  private List<Object> key() {
    return Arrays.asList(file.path(), file.length(), range.start);
  }

  private static int memoryOf(ParquetMetadata footer) {
    long bytes = (long) BYTES_PER_CHUNK * footer.getFileMetaData().getSchema().getColumns().size();
    for (String value : footer.getFileMetaData().getKeyValueMetaData().values()) {
      bytes += value == null ? 0 : 2L * value.length();
    }
    for (BlockMetaData rowGroup : footer.getBlocks()) {
      for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
        Statistics<?> bounds = chunk.getStatistics();
        bytes += BYTES_PER_CHUNK;
        if (bounds instanceof BinaryStatistics && bounds.hasNonNullValue()) {
          bytes += (long) bounds.getMinBytes().length + bounds.getMaxBytes().length;
        }
      }
    }
    return (int) Math.min(Integer.MAX_VALUE, bytes);
  }

  /** The plan counts from the start of the Parquet content, as the stream does. */
  public FSDataInputStream open(ReadPlan plan) {
    return file.open(range, position -> inFile(plan.around(position - range.start)));
  }

  /** For a reader that goes back and forth among these ranges. Its first read fetches them all. */
  public SeekableInputStream newStreamOf(List<ByteRange> ranges) {
    return HadoopStreams.wrap(
        file.open(
            range,
            new ReadPlan() {
              @Override
              public List<ByteRange> around(long position) {
                return inFile(ranges);
              }

              @Override
              public boolean isInOrder() {
                return false;
              }
            }));
  }

  private List<ByteRange> inFile(List<ByteRange> ranges) {
    return ranges.stream()
        .map(part -> new ByteRange(range.start + part.start, part.length()))
        .collect(Collectors.toList());
  }

  /** For a reader that goes through whole row groups. */
  public SeekableInputStream newStreamOfRowGroups() {
    List<BlockMetaData> rowGroups = footer().getBlocks();
    return HadoopStreams.wrap(
        open(
            position ->
                rowGroups.stream()
                    .map(StoredParquet::rangeOf)
                    .filter(rowGroup -> rowGroup.contains(position))
                    .collect(Collectors.toList())));
  }

  /** For a reader that goes through these chunks, in this order. */
  public SeekableInputStream newStreamOfChunks(List<ColumnChunkMetaData> chunks) {
    List<ByteRange> ranges = chunks.stream().map(ByteRange::of).collect(Collectors.toList());
    return HadoopStreams.wrap(
        open(
            position -> {
              int first = 0;
              while (first < ranges.size() && !ranges.get(first).contains(position)) {
                first++;
              }
              // After a chunk that is read early and again in its turn, the reader goes back.
              boolean isEarly =
                  first < chunks.size() && chunks.lastIndexOf(chunks.get(first)) > first;
              return ranges.subList(first, isEarly ? first + 1 : ranges.size());
            }));
  }

  static ByteRange rangeOf(BlockMetaData rowGroup) {
    return new ByteRange(rowGroup.getStartingPos(), rowGroup.getCompressedSize());
  }

  @Override
  public SeekableInputStream newStream() {
    return HadoopStreams.wrap(open(ReadPlan.NONE));
  }

  @Override
  public long getLength() {
    return range.length();
  }

  @Override
  public String toString() {
    return file.path().getName();
  }
}
