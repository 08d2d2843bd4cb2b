package io.hudisql.spark.read;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.write.Footers;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.schema.FileColumns;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** A base file or a Parquet log block, read through Spark's vectorized reader. */
final class ParquetSource {
  /** At Spark's defaults, since a session's settings must not change what a file holds. */
  private static final ParquetToSparkSchemaConverter TYPES =
      new ParquetToSparkSchemaConverter(new SQLConf());

  /** The column in which that reader gives each row's position in the file. */
  static final StructField POSITION =
      DataTypes.createStructField(
          ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME(), DataTypes.LongType, true);

  private final Configuration conf;
  private final Path path;
  private final long length;
  private final ParquetMetadata footer;
  private final StructType stored;
  private final FileColumns names;

  ParquetSource(Configuration conf, StoragePath path, long length, FileColumns names)
      throws IOException {
    this.names = names;
    this.conf = conf;
    this.path = Storage.hadoopPath(path);
    this.length = length;
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromStatus(new FileStatus(length, false, 0, 0, 0, this.path), conf))) {
      footer = reader.getFooter();
    }
    stored = TYPES.convert(footer.getFileMetaData().getSchema());
  }

  List<BlockMetaData> rowGroups() {
    return footer.getBlocks();
  }

  /** Reads these row groups. Rows that cannot pass the filters may be left out. */
  Batches read(
      StructType wanted, List<BlockMetaData> rowGroups, List<Filter> filters, int batchRows)
      throws IOException {
    StructType columns = names.inFile(wanted);
    StructType readable = (StructType) ValueAdapter.readable(columns, stored);
    boolean sameTypes = readable.sameType(columns);
    JobConf job = jobConf(readable);
    Optional<FilterPredicate> predicate =
        sameTypes ? predicate(names.unaffected(filters)) : Optional.empty();
    if (predicate.isPresent()) {
      ParquetInputFormat.setFilterPredicate(job, predicate.get());
    }
    Reader reader = new Reader(calendar(), batchRows);
    try {
      reader.initialize(
          new FileSplit(path, 0, length, new String[0]),
          new TaskAttemptContextImpl(job, new TaskAttemptID()),
          Scala.option(new ParquetMetadata(footer.getFileMetaData(), rowGroups)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while opening " + path);
    } catch (IOException | RuntimeException e) {
      reader.close();
      throw e;
    }
    return new Batches() {
      @Override
      public @Nullable ColumnarBatch next() throws IOException {
        ColumnarBatch batch = reader.resultBatch();
        if (!reader.nextBatch()) {
          return null;
        }
        return sameTypes ? batch : ValueAdapter.toBatch(batch.rowIterator(), readable, columns);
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
    ParquetFilters translator =
        new ParquetFilters(
            footer.getFileMetaData().getSchema(),
            true,
            true,
            true,
            true,
            10,
            false,
            new RebaseDateTime.RebaseSpec(LegacyBehaviorPolicy.CORRECTED(), Scala.none()));
    return filters.stream()
        .map(filter -> Scala.optional(translator.createFilter(filter)))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .reduce(FilterApi::and);
  }

  private JobConf jobConf(StructType columns) {
    JobConf job = new JobConf(conf);
    job.set(ParquetInputFormat.READ_SUPPORT_CLASS, ParquetReadSupport.class.getName());
    job.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), columns.json());
    job.setBoolean(SQLConf.CASE_SENSITIVE().key(), false);
    job.setBoolean(SQLConf.PARQUET_BINARY_AS_STRING().key(), false);
    job.setBoolean(SQLConf.PARQUET_INT96_AS_TIMESTAMP().key(), true);
    job.setBoolean(SQLConf.PARQUET_INFER_TIMESTAMP_NTZ_ENABLED().key(), true);
    job.setBoolean(SQLConf.LEGACY_PARQUET_NANOS_AS_LONG().key(), false);
    return job;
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

    /** Leaves the last batch readable; its vectors are on the heap. */
    void closeFile() throws IOException {
      ((Closeable) reader).close();
    }
  }
}
