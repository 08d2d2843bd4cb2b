package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** Builds what we borrow from Spark's Parquet and JDBC sources. */
public final class Sources {
  private Sources() {}

  public static JDBCOptions jdbcOptions(Map<String, String> options) {
    return new JDBCOptions(Scala.immutable(options));
  }

  public static Table jdbcTable(String name, StructType columns, JDBCOptions options) {
    return SparkCall.JDBC_TABLE.call(Identifier.of(new String[0], name), columns, options);
  }

  public static ParquetToSparkSchemaConverter parquetTypes() {
    return new ParquetToSparkSchemaConverter(new SQLConf());
  }

  /** Pushes down every type, ignores case, and takes dates as they are stored. */
  public static ParquetFilters parquetFilters(MessageType file) {
    return SparkCall.PARQUET_FILTERS.call(
        file,
        true,
        true,
        true,
        true,
        10,
        false,
        new RebaseDateTime.RebaseSpec(LegacyBehaviorPolicy.CORRECTED(), Scala.none()));
  }

  public static RowToColumnConverter rowsToColumns(StructType columns) {
    return new RowToColumnConverter(columns);
  }

  /** Sets the reader to the row groups that this footer lists. */
  public static void open(
      VectorizedParquetRecordReader reader,
      Path path,
      long length,
      Configuration job,
      ParquetMetadata footer)
      throws IOException, InterruptedException {
    // Spark 4.1 takes a footer only together with the open file.
    HadoopInputFile file =
        SparkCall.OPEN_PARQUET.takes("inputFile") ? HadoopInputFile.fromPath(path, job) : null;
    SparkCall.OPEN_PARQUET.on(
        reader,
        new FileSplit(path, 0, length, new String[0]),
        new TaskAttemptContextImpl(job, new TaskAttemptID()),
        Scala.option(footer),
        Scala.option(file),
        Scala.option(file == null ? null : file.newStream()));
  }
}
