package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.HudiSqlExtension;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The name {@code hudi} and a Hive metastore, with no class of Hudi's on the classpath. */
@Tag("long")
class FormatWithoutBundleTest {
  @Test
  void sparkAndHiveFindWhatTheyLookUp() throws Exception {
    OwnJvm.runWithoutBundle(Scenario.class);
  }

  static final class Scenario {
    private final SparkSession spark =
        new Metastore().spark().withExtensions(new HudiSqlExtension()).getOrCreate();
    private final SqlEngine sql = OwnJvm.engine(spark);
    private final String path = Path.of("warehouse", "u").toAbsolutePath().toString();

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            assertThat(ClassLoader.getSystemResource("org/apache/hudi/DefaultSource.class"))
                .isNull();
            Scenario scenario = new Scenario();
            scenario.entries();
            scenario.otherNames();
            scenario.readsByPath();
            scenario.otherReads();
            scenario.refusals();
            scenario.unreadableFiles();
            scenario.sql.sql("DROP TABLE u");
            assertThat(scenario.rows("SHOW TABLES LIKE 'u*'")).isEmpty();
          });
    }

    private void entries() {
      sql.sql(
          "CREATE TABLE t (id INT, p STRING, v INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey = 'id', type = 'mor')");
      sql.sql("INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2)");
      sql.sql("ALTER TABLE t ADD COLUMN w INT");
      sql.sql("ALTER TABLE t DROP PARTITION (p = 'b')");
      sql.sql("ALTER TABLE t RENAME TO u");
      sql.sql("COMMENT ON TABLE u IS 'c'");
      sql.sql("MSCK REPAIR TABLE u");
      sql.sql("UPDATE u SET v = 5");
      assertThat(rows("SELECT * FROM u_rt")).containsExactly("1|a|5|NULL");
      assertThat(rows("SHOW PARTITIONS u")).containsExactly("p=a");
      assertThat(
              spark
                  .sharedState()
                  .externalCatalog()
                  .getTable("default", "u")
                  .storage()
                  .inputFormat()
                  .get())
          .isEqualTo("org.apache.hudi.hadoop.realtime.HoodieParquetRealtimeInputFormat");
    }

    private void otherNames() {
      sql.sql("CREATE TABLE by_package USING org.apache.hudi AS SELECT 1 AS id");
      spark.range(2).write().format("hudi").saveAsTable("saved");
      spark.range(3).write().format("hudi").mode("overwrite").saveAsTable("saved");
      spark.range(1).write().format("org.apache.hudi").mode("append").saveAsTable("saved");
      sql.sql("SET spark.sql.sources.default = hudi");
      sql.sql("SET spark.sql.legacy.createHiveTableByDefault = false");
      sql.sql("CREATE TABLE by_default AS SELECT * FROM saved, by_package AS p (one)");
      assertThat(rows("DELETE FROM by_default WHERE id = 0")).containsExactly("2|0|2|0|0");
    }

    private void readsByPath() {
      String location = location();
      Dataset<Row> read = spark.read().format("hudi").load(location);
      assertThat(read.columns())
          .startsWith("_hoodie_commit_time")
          .endsWith("_hoodie_file_name", "id", "v", "w", "p");
      assertThat(QueryResult.of(read.join(read, "id").selectExpr("id")).rows())
          .containsExactly("1");
      assertThat(rows("SELECT v FROM hudi.`" + location + "`")).containsExactly("5");
      assertThat(
              QueryResult.of(spark.read().schema("v LONG, x INT").format("hudi").load(location))
                  .rows())
          .containsExactly("5|NULL");
    }

    private void otherReads() {
      assertThat(rows("SELECT v FROM u_ro")).containsExactly("1");
      assertThat(rows("SELECT count(*) > 0 FROM hudi_metadata('u')")).containsExactly("true");
      assertThat(rows("SELECT log_file_count FROM hudi_filesystem_view('u', 'p=a')"))
          .containsExactly("1");
      try {
        StreamingQuery stream =
            spark.readStream().table("u").writeStream().format("memory").queryName("seen").start();
        stream.processAllAvailable();
        stream.stop();
      } catch (TimeoutException failure) {
        throw new IllegalStateException(failure);
      }
      assertThat(rows("SELECT _hoodie_record_key, v FROM seen")).containsExactly("1|5");
    }

    private void unreadableFiles() {
      Path settings = Path.of(URI.create(location())).resolve(".hoodie/hoodie.properties");
      try {
        Files.writeString(
            settings, "\nhoodie.table.base.file.format=ORC\n", StandardOpenOption.APPEND);
        Files.deleteIfExists(settings.resolveSibling(".hoodie.properties.crc"));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      assertThatThrownBy(() -> sql.sql("SELECT * FROM u"))
          .hasMessageContainingAll("HUDI_UNSUPPORTED_FEATURE", "ORC", "without a Hudi bundle");
    }

    private void refusals() {
      String option = "hoodie.datasource.read.schema.use.end.instanttime";
      assertThatThrownBy(() -> spark.read().format("hudi").option(option, true).load(location()))
          .hasMessageContainingAll("HUDI_SETTING_REFUSED", option);
      assertThatThrownBy(
              () ->
                  spark
                      .range(1)
                      .write()
                      .format("hudi")
                      .option("hoodie.clustering.inline", true)
                      .save(path + "2"))
          .hasMessageContainingAll("HUDI_SETTING_REFUSED", "hoodie.clustering.inline");
      assertThatThrownBy(() -> spark.read().format("hudi").load())
          .hasMessageContaining("the path of one table");
    }

    private String location() {
      return spark.sql("DESCRIBE DETAIL u").first().getAs("location");
    }

    private List<String> rows(String statement) {
      return sql.sql(statement).rows();
    }
  }
}
