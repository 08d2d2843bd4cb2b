package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.SqlEngine;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The settings of Hudi's quick start, on a cluster whose bundle has gone. */
@Tag("long")
class HudisSettingsTest {
  @Test
  void theyWorkOrAreNamed() throws Exception {
    OwnJvm.runWithoutBundle(Scenario.class);
  }

  static final class Scenario {
    private Scenario() {}

    private static SparkSession.Builder builder() {
      return LocalSpark.builder(Path.of("warehouse").toAbsolutePath())
          .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
          .config(
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
          .config("spark.sql.extensions", "io.hudisql.HudiSqlExtension");
    }

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            SparkSession spark = builder().getOrCreate();
            SqlEngine sql = OwnJvm.engine(spark);
            sql.sql(
                "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT id, 0 n FROM range(3)");
            sql.sql("CREATE INDEX record_index ON t (id)");
            sql.sql("CREATE INDEX by_n ON t (n)");
            sql.sql("UPDATE t SET n = 1 WHERE id = 2");
            assertThat(sql.rows("SELECT id FROM t WHERE n = 1")).containsExactly("2");
            spark.stop();

            assertThat(
                    Failures.of(
                        () ->
                            builder()
                                .config(
                                    "spark.kryo.registrator",
                                    "org.apache.spark.HoodieSparkKryoRegistrar")
                                .getOrCreate()))
                .contains("HUDI_SETTING_REFUSED", "spark.kryo.registrator");
          });
    }
  }
}
