package io.hudisql.spark.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.fetch.ReadPlan;
import io.hudisql.core.fetch.StoredParquet;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/**
 * The settings for one read by Spark's Parquet reader. That reader takes only a path, so they also
 * carry the file, and a file system that leads to it.
 */
final class ParquetConf extends JobConf {
  private static final String SCHEME = "hudi-sql-stored";
  static final Path PATH = new Path(SCHEME + ":///file");

  /** Copying a whole configuration takes longer than reading a small file. */
  private static final Cache<Configuration, Map<String, String>> RELEVANT =
      Caffeine.newBuilder().weakKeys().build();

  private final StoredParquet file;
  private ReadPlan plan = ReadPlan.NONE;

  ParquetConf(Configuration conf, StoredParquet file, StructType columns) {
    super(false);
    this.file = file;
    Objects.requireNonNull(
            RELEVANT.get(conf, all -> all.getValByRegex("^(parquet|io|spark\\.sql)\\.")))
        .forEach(this::set);
    setClassLoader(ParquetConf.class.getClassLoader());
    set("fs." + SCHEME + ".impl", OneFile.class.getName());
    setBoolean("fs." + SCHEME + ".impl.disable.cache", true);
    setBoolean(ParquetInputFormat.PAGE_VERIFY_CHECKSUM_ENABLED, !file.file().isVerifiedByHadoop());
    set(ParquetInputFormat.READ_SUPPORT_CLASS, ParquetReadSupport.class.getName());
    set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), columns.json());
    setBoolean(SQLConf.CASE_SENSITIVE().key(), false);
    setBoolean(SQLConf.PARQUET_BINARY_AS_STRING().key(), false);
    setBoolean(SQLConf.PARQUET_INT96_AS_TIMESTAMP().key(), true);
    setBoolean(SQLConf.PARQUET_INFER_TIMESTAMP_NTZ_ENABLED().key(), true);
    setBoolean(SQLConf.LEGACY_PARQUET_NANOS_AS_LONG().key(), false);
  }

  /** Says what the reader is going to read from now on. */
  void expect(ReadPlan reads) {
    plan = reads;
  }

  /** Gives the file of the settings that it is made with, at any path. */
  static final class OneFile extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create(SCHEME + ":///");
    }

    @Override
    public FileStatus getFileStatus(Path path) {
      return new FileStatus(((ParquetConf) getConf()).file.getLength(), false, 1, 0, 0, path);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) {
      ParquetConf conf = (ParquetConf) getConf();
      return conf.file.open(position -> conf.plan.around(position));
    }
  }
}
