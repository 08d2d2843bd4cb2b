package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Beside a vendor's Hudi, that Hudi reads the tables that we create. */
@Tag("long")
class OlderBundleTest {
  @ParameterizedTest
  @ValueSource(strings = {"0.15.0", "1.0.2"})
  void aNewTableGetsTheBundlesVersion(String release) throws Exception {
    OwnJvm.runWithoutBundle(
        Scenario.class,
        Path.of("target", "bundles", "hudi-spark3.5-bundle_2.12-" + release + ".jar"));
  }

  static final class Scenario {
    private Scenario() {}

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            SparkSession spark = OwnJvm.spark(Map.of());
            SqlEngine sql = OwnJvm.engine(spark);
            sql.sql(
                "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT id, 0 n FROM range(2)");
            sql.sql("UPDATE t SET n = 1 WHERE id = 0");
            sql.sql(
                "CREATE TABLE chosen USING hudi TBLPROPERTIES ('hoodie.write.table.version'='9') AS SELECT 1 id");

            assertThat(properties("t"))
                .contains("hoodie.table.version=" + HoodieTableVersion.current().versionCode())
                .doesNotContain("hoodie.table.version=9");
            assertThat(properties("chosen")).contains("hoodie.table.version=9");
            assertThat(sql.rows("SELECT * FROM chosen")).containsExactly("1");
            assertThat(
                    QueryResult.of(
                            spark
                                .read()
                                .format("hudi_v1")
                                .load(Path.of("warehouse/t").toAbsolutePath().toString())
                                .select("id", "n"))
                        .rows())
                .containsExactlyInAnyOrder("0|1", "1|0");
            assertThat(sql.error("CALL show_fsview_all('t')"))
                .contains("HUDI_BUNDLE_UNSUPPORTED", "another release");
          });
    }

    private static List<String> properties(String table) {
      try {
        return Files.readAllLines(Path.of("warehouse", table, ".hoodie", "hoodie.properties"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
