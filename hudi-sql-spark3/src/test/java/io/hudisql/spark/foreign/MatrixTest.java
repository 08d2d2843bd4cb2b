package io.hudisql.spark.foreign;

import static io.hudisql.spark.foreign.Release.V0_15;
import static io.hudisql.spark.foreign.Release.V1_0;
import static io.hudisql.spark.foreign.Release.V1_2;
import static io.hudisql.spark.testing.TableType.COW;
import static io.hudisql.spark.testing.TableType.MOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The {@link Workout} on tables of many kinds. Stock Hudi is slow, so each table is several. */
class MatrixTest {
  private static final String INDEX = "hoodie.index.type";
  private static final String CODEC = "hoodie.parquet.compression.codec";
  private static final String BUCKETS = "hoodie.bucket.index.num.buckets";
  private static final String COLUMN_STATS = "hoodie.metadata.index.column.stats.enable";
  private static final String RECORD_INDEX = "hoodie.metadata.record.index.enable";
  private static final String BLOOM_FILTERS = "hoodie.metadata.index.bloom.filter.enable";
  private static final String TIMESTAMP_KEY = "timestamp_micros(1700000000123000 + n * 1000000)";
  private static final String DATE_KEY = "date_add(DATE '2024-01-01', n)";
  private static final String DECIMAL_KEY = "CAST(n * 1.5 AS DECIMAL(12, 3))";

  private final TestDatabase db = new TestDatabase();

  static Stream<Job> commonTables() {
    return Stream.of(new Job(V1_2, MOR, "simple key, snappy").with(CODEC, "snappy"));
  }

  static Stream<Job> otherTables() {
    return Stream.of(
        new Job(V1_2, COW, "complex key, bloom index and filters, row writer, zstd")
            .withGenerator("Complex")
            .writing("recordkey.field", "id,n")
            .with(INDEX, "BLOOM")
            .with(BLOOM_FILTERS, "true")
            .with("hoodie.bloom.index.use.metadata", "true")
            .withRowWriter()
            .with(CODEC, "zstd"),
        new Job(V1_2, MOR, "record index, date key")
            .with(RECORD_INDEX, "true")
            .with(INDEX, "RECORD_INDEX")
            .withKey(DATE_KEY),
        new Job(V1_2, MOR, "bucket index, decimal key, no metadata table")
            .declaring(INDEX, "BUCKET")
            .declaring(BUCKETS, "2")
            .withKey(DECIMAL_KEY)
            .withoutMetadataTable(),
        byDay(new Job(V1_2, COW, "timestamp generator, timestamp key"))
            .withGenerator("TimestampBased")
            .writing("partitionpath.field", "at")
            .withKey(TIMESTAMP_KEY)
            .withoutMetadataTable(),
        byDay(new Job(V1_2, MOR, "custom generator"))
            .withGenerator("Custom")
            .writing("partitionpath.field", "part:SIMPLE,at:TIMESTAMP")
            .withoutMetadataTable(),
        new Job(V1_2, COW, "not partitioned, binary key")
            .withGenerator("Nonpartitioned")
            .writing("partitionpath.field", "")
            .withKey("CAST(concat('k', n) AS BINARY)")
            .withoutMetadataTable(),
        new Job(V1_2, COW, "timestamp key from the row writer")
            .withKey(TIMESTAMP_KEY)
            .withRowWriter()
            .with(
                "hoodie.datasource.write.keygenerator.consistent.logical.timestamp.enabled", "true")
            .withoutMetadataTable(),
        new Job(V1_2, MOR, "generated keys").withoutKey().withoutMetadataTable(),
        new Job(V1_2, COW, "dropped partition columns, one-column complex key")
            .withGenerator("Complex")
            .writing("drop.partition.columns", "true")
            .writing("hive_style_partitioning", "true"),
        new Job(V1_2, COW, "no meta fields")
            .with("hoodie.populate.meta.fields", "false")
            .withoutMetadataTable(),
        new Job(V1_0, MOR, "one-column complex key, global index")
            .withGenerator("Complex")
            .declaring(INDEX, "GLOBAL_SIMPLE"),
        new Job(V1_0, COW, "record index, row writer")
            .with(RECORD_INDEX, "true")
            .with(INDEX, "RECORD_INDEX")
            .withRowWriter(),
        new Job(V0_15, MOR, "column statistics, bloom index")
            .with(COLUMN_STATS, "true")
            .with(INDEX, "BLOOM"),
        new Job(V0_15, COW, "one-column complex key, global bloom index, no metadata table")
            .withGenerator("Complex")
            .declaring(INDEX, "GLOBAL_BLOOM")
            .withoutMetadataTable(),
        new Job(V0_15, COW, "record index, row writer")
            .with(RECORD_INDEX, "true")
            .with(INDEX, "RECORD_INDEX")
            .withRowWriter(),
        new Job(V0_15, MOR, "bucket index").declaring(INDEX, "BUCKET").declaring(BUCKETS, "2"));
  }

  static Stream<Job> ourTables() {
    return Stream.of(
        new Job(V0_15, MOR, "version 6"),
        new Job(V0_15, COW, "version 6, record index")
            .declaring(INDEX, "RECORD_INDEX")
            .with(RECORD_INDEX, "true"),
        new Job(V1_0, MOR, "version 8"),
        new Job(V1_2, COW, "record index, bloom filters")
            .declaring(RECORD_INDEX, "true")
            .with(INDEX, "RECORD_INDEX")
            .declaring(BLOOM_FILTERS, "true"));
  }

  private static Job byDay(Job job) {
    return job.declaring("hoodie.keygen.timebased.timestamp.type", "SCALAR")
        .declaring("hoodie.keygen.timebased.timestamp.scalar.time.unit", "microseconds")
        .declaring("hoodie.keygen.timebased.output.dateformat", "yyyyMMdd")
        .declaring("hoodie.keygen.timebased.timezone", "UTC");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("commonTables")
  void commonTableThatStockWrote(Job job) throws Exception {
    new Workout(job, db, db.folder()).filledByStock().run();
    assertThat(codecs()).containsExactly(job.option(CODEC).orElse("gzip"));
  }

  @Tag("long")
  @ParameterizedTest(name = "{0}")
  @MethodSource("otherTables")
  void tableThatStockWrote(Job job) throws Exception {
    commonTableThatStockWrote(job);
  }

  @Tag("long")
  @ParameterizedTest(name = "{0}")
  @MethodSource("ourTables")
  void tableThatWeCreated(Job job) throws Exception {
    job.writing("hive_style_partitioning", "true").writing("partitionpath.urlencode", "true");
    Workout workout = new Workout(job, db, db.folder());
    db.sql(
        """
        CREATE TABLE t USING hudi PARTITIONED BY (part) LOCATION '%s'
        TBLPROPERTIES (primaryKey='id', orderingFields='ts', 'hoodie.write.table.version'='%d', %s%s)
        AS %s"""
            .formatted(
                db.folder(),
                job.release().tableVersion,
                job.type().property(),
                job.declarations(),
                workout.firstRows()));
    assertThat(
            new MetadataAudit(db.folder())
                .config()
                .getMetadataPartitions()
                .contains("record_index"))
        .isEqualTo(job.option(RECORD_INDEX).isPresent());
    workout.run();
  }

  static Stream<Job> clonedTables() {
    return Stream.of(
        new Job(V1_2, MOR, "record index, one-column complex key")
            .withGenerator("Complex")
            .with(RECORD_INDEX, "true")
            .with(INDEX, "RECORD_INDEX"));
  }

  @Tag("long")
  @ParameterizedTest(name = "{0}")
  @MethodSource("clonedTables")
  void cloneOfTableThatStockWrote(Job job) throws Exception {
    Workout workout =
        new Workout(job, db, db.folder().resolve("clone"))
            .clonedFromStock(db.folder().resolve("original"));

    // Files that were written by rows would have been planned first.
    assertThat(db.rows("DESCRIBE HISTORY t").get(0)).doesNotContain("planning_ms");
    assertThat(
            db.rows(
                "SELECT index_name FROM (SELECT explode(indexes) AS index_name FROM (DESCRIBE DETAIL t))"))
        .containsAll(
            new MetadataAudit(db.folder().resolve("original")).config().getMetadataPartitions());
    workout.run();
  }

  static Stream<Job> indexedTables() {
    return Stream.of(COW, MOR)
        .map(
            type ->
                new Job(V1_2, type, "secondary and expression indexes")
                    .with(RECORD_INDEX, "true")
                    .with(INDEX, "RECORD_INDEX"));
  }

  @Tag("long")
  @ParameterizedTest(name = "{0}")
  @MethodSource("indexedTables")
  @Execution(ExecutionMode.SAME_THREAD) // It changes a setting of stock Hudi's one session.
  void tableThatStockIndexed(Job job) throws Exception {
    Workout workout = new Workout(job, db, db.folder()).filledByStock();
    job.stock().sql("CREATE TABLE %s USING hudi LOCATION '%s'".formatted(db.name(), db.folder()));
    job.stock()
        .sql(
            "SET hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider");
    job.stock().sql("CREATE INDEX by_v ON %s (v)".formatted(db.name()));
    job.stock()
        .sql(
            "CREATE INDEX by_upper ON %s USING column_stats (v) OPTIONS (expr='upper')"
                .formatted(db.name()));
    job.stock().sql("RESET hoodie.write.lock.provider");
    workout.runAndThen(
        () -> {
          job.stock().sql("REFRESH TABLE " + db.name());
          assertThat(
                  job.stock().rows("SELECT n FROM %s WHERE upper(v) = 'SET'".formatted(db.name())))
              .containsExactly("7");
          assertThat(
                  job.stock()
                      .rows(
                          "SELECT key FROM hudi_metadata('%s') WHERE type = 7"
                              .formatted(db.folder())))
              .isEqualTo(db.rows("SELECT concat(v, '$', id) FROM t"));
          // With either, stock's upsert fails even where stock alone wrote the table.
          db.sql("DROP INDEX by_upper ON t");
          job.with(COLUMN_STATS, "false");
        });
  }

  private Set<String> codecs() throws IOException {
    Set<String> codecs = new HashSet<>();
    for (Path file : new TableFolder(db.folder()).baseFiles()) {
      try (ParquetFileReader reader =
          ParquetFileReader.open(
              HadoopInputFile.fromPath(
                  new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()))) {
        reader
            .getRowGroups()
            .forEach(
                group ->
                    codecs.add(
                        group.getColumns().get(0).getCodec().name().toLowerCase(Locale.ROOT)));
      }
    }
    return codecs;
  }
}
