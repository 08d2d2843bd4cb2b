package io.hudisql.spark.read;

import io.hudisql.core.fetch.ScanPlan;
import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.write.Footers;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.compat.Sources;
import io.hudisql.spark.schema.FileColumns;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Product;

/** A base file or a Parquet log block, read by our decoder, or where that cannot by Spark's. */
public final class ParquetSource {
  private static final int BATCH_ROWS = 2048;

  /** At Spark's defaults, since a session's settings must not change what a file holds. */
  private static final ParquetToSparkSchemaConverter TYPES = Sources.parquetTypes();

  /** The column in which readers give each row's position in the file. */
  static final StructField POSITION =
      DataTypes.createStructField(
          ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME(), DataTypes.LongType, true);

  private final Configuration conf;
  private final StoredParquet file;
  private final ParquetMetadata footer;
  private final FileColumns names;
  private final UnaryOperator<StructType> inFile;

  ParquetSource(Configuration conf, StoredParquet file, FileColumns names) {
    this(conf, file, names, names::inFile);
  }

  private ParquetSource(
      Configuration conf, StoredParquet file, FileColumns names, UnaryOperator<StructType> inFile) {
    this.names = names;
    this.inFile = inFile;
    this.conf = conf;
    this.file = file;
    footer = file.footer();
  }

  /**
   * Reads row groups of another table's file: these columns, by the file's own names, and then each
   * row's position.
   */
  public static Batches readAsNamed(
      Configuration conf, StoredParquet file, StructType columns, List<BlockMetaData> rowGroups)
      throws IOException {
    return new ParquetSource(conf, file, FileColumns.UNCHANGED, UnaryOperator.identity())
        .read(columns.add(POSITION), rowGroups, Sieve.NONE, BATCH_ROWS);
  }

  List<BlockMetaData> rowGroups() {
    return footer.getBlocks();
  }

  /** Reads these row groups. The {@link #POSITION}, if it is wanted, comes last. */
  Batches read(StructType wanted, List<BlockMetaData> rowGroups, Sieve sieve, int batchRows)
      throws IOException {
    Optional<Batches> decoded = decode(wanted, rowGroups, 0, Long.MAX_VALUE, sieve, batchRows);
    return decoded.isPresent()
        ? decoded.get()
        : readBySpark(inFile.apply(wanted), rowGroups, sieve.filters, batchRows);
  }

  /** Reads a part of the file. A statement, which asks for positions, gets whole row groups. */
  Batches read(StructType wanted, SlicePart part, Sieve sieve, int batchRows) throws IOException {
    long rows = rowGroups().stream().mapToLong(BlockMetaData::getRowCount).sum();
    Optional<Batches> share =
        part.outnumbers(rowGroups().size()) && FieldPath.indexOf(wanted, POSITION.name()) < 0
            ? decode(wanted, rowGroups(), part.firstRow(rows), part.endRow(rows), sieve, batchRows)
            : Optional.empty();
    return share.isPresent()
        ? share.get()
        : read(wanted, part.choose(rowGroups()), sieve, batchRows);
  }

  /** The rows of these row groups between two positions, if our decoder can give them. */
  private Optional<Batches> decode(
      StructType wanted,
      List<BlockMetaData> rowGroups,
      long first,
      long end,
      Sieve sieve,
      int batchRows) {
    long rows = rowGroups.stream().mapToLong(BlockMetaData::getRowCount).max().orElse(0);
    int capacity = (int) Math.max(1, Math.min(batchRows, Math.min(rows, sieve.limit)));
    return decodable(inFile.apply(wanted), capacity)
        .map(
            columns ->
                new DecodedBatches(file, wanted, columns, rowGroups, sieve, capacity, conf)
                    .between(first, end));
  }

  private Optional<List<StoredColumn>> decodable(StructType columns, int capacity) {
    if (footer.getFileMetaData().getFileDecryptor() != null || Footers.hasLegacyCalendar(footer)) {
      return Optional.empty();
    }
    StructField[] stored =
        Arrays.stream(columns.fields())
            .filter(field -> !field.name().equals(POSITION.name()))
            .toArray(StructField[]::new);
    return StoredColumn.allOf(
        new StructType(stored), footer.getFileMetaData().getSchema(), capacity);
  }

  private Batches readBySpark(
      StructType columns, List<BlockMetaData> rowGroups, List<Filter> filters, int batchRows)
      throws IOException {
    StructType stored = TYPES.convert(footer.getFileMetaData().getSchema());
    StructType readable = (StructType) ValueAdapter.readable(columns, stored);
    ValueAdapter adapter = new ValueAdapter(readable, columns);
    ParquetConf job = new ParquetConf(conf, file, readable);
    Optional<FilterPredicate> predicate = predicate(adapter.unaffected(names.unaffected(filters)));
    if (predicate.isPresent()) {
      ParquetInputFormat.setFilterPredicate(job, predicate.get());
    }
    Reader reader = new Reader(calendar(), batchRows);
    try {
      Sources.open(
          reader,
          ParquetConf.PATH,
          file.getLength(),
          job,
          new ParquetMetadata(footer.getFileMetaData(), rowGroups));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while opening " + file);
    } catch (IOException | RuntimeException e) {
      reader.close();
      throw file.file().explain(e);
    }
    job.expect(
        new ScanPlan(
            file, reader.columns(), predicate.map(FilterCompat::get).orElse(FilterCompat.NOOP)));
    return new Batches() {
      @Override
      public @Nullable ColumnarBatch next() throws IOException {
        ColumnarBatch batch = reader.resultBatch();
        try {
          if (!reader.nextBatch()) {
            return null;
          }
        } catch (IOException | RuntimeException e) {
          throw file.file().explain(e);
        }
        return adapter.adapted(batch);
      }

      @Override
      public void close() throws IOException {
        reader.closeFile();
      }
    };
  }

  private String calendar() {
    return Footers.hasLegacyCalendar(footer) ? "LEGACY" : "CORRECTED";
  }

  private Optional<FilterPredicate> predicate(List<Filter> filters) {
    if (filters.isEmpty() || Footers.hasLegacyCalendar(footer)) {
      return Optional.empty();
    }
    ParquetFilters translator = Sources.parquetFilters(footer.getFileMetaData().getSchema());
    return filters.stream()
        .filter(filter -> !mentionsZeroOrNaN(filter))
        .map(filter -> Scala.optional(translator.createFilter(filter)))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .reduce(FilterApi::and);
  }

  /** Parquet tells the two zeros apart, and may leave NaN out of its bounds. SQL does neither. */
  private static boolean mentionsZeroOrNaN(@Nullable Object part) {
    if (part instanceof Double || part instanceof Float) {
      double value = ((Number) part).doubleValue();
      return value == 0 || Double.isNaN(value);
    }
    if (part instanceof Object[]) {
      return Arrays.stream((Object[]) part).anyMatch(ParquetSource::mentionsZeroOrNaN);
    }
    return part instanceof Filter
        && IntStream.range(0, ((Product) part).productArity())
            .anyMatch(i -> mentionsZeroOrNaN(((Product) part).productElement(i)));
  }

  private static final class Reader extends VectorizedParquetRecordReader {
    Reader(String calendar, int batchRows) {
      super(
          null,
          calendar,
          ZoneId.systemDefault().getId(),
          calendar,
          ZoneId.systemDefault().getId(),
          false,
          batchRows);
    }

    MessageType columns() {
      return requestedSchema;
    }

    /** Leaves the last batch readable; its vectors are on the heap. */
    void closeFile() throws IOException {
      ((Closeable) reader).close();
    }
  }
}
