package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.HudiSqlExtension;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.HudiJob;
import io.hudisql.spark.testing.SqlEngine;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs on a cluster as Hudi's users have it: a bundle, Kryo and a metastore. */
@Tag("long")
class JobsBesideBundleTest {
  @Test
  void weRunWhatWeCanAndTheBundleTheRest() throws Exception {
    String log = OwnJvm.run(Scenario.class, List.of());

    assertThat(log)
        .containsOnlyOnce("handed, Hudi's bundle runs this job")
        .containsOnlyOnce("bundle syncs the catalog")
        .doesNotContain("Multiple sources found");
  }

  static final class Scenario {
    private static final String SYNC = "hoodie.datasource.hive_sync.";

    private final Metastore metastore = new Metastore();
    private final SparkSession spark =
        metastore
            .spark()
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .withExtensions(new HudiSqlExtension())
            .getOrCreate();
    private final SqlEngine sql = OwnJvm.engine(spark);

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            Scenario scenario = new Scenario();
            scenario.spark.sparkContext().setLogLevel("WARN");
            scenario.ourSync();
            scenario.bundlesSync();
            scenario.handingOver();
            scenario.anotherKey();
          });
    }

    private void ourSync() {
      Map<String, String> options =
          synced(SYNC + "database", "lake", "hoodie.datasource.write.table.type", "MERGE_ON_READ");
      write("ours", "1 id, 'a' p", "append", options);
      write("ours", "2 id, 'b' p, nullif(7, 0) more", "append", options);

      assertThat(sql.rows("SHOW PARTITIONS lake.ours")).containsExactly("p=a", "p=b");
      assertThat(sql.rows("SELECT id, more FROM lake.ours_rt")).containsExactly("1|NULL", "2|7");
      assertThat(
              spark
                  .sharedState()
                  .externalCatalog()
                  .getTable("lake", "ours_ro")
                  .schema()
                  .fieldNames())
          .contains("more");
    }

    private void bundlesSync() {
      Map<String, String> options =
          synced(SYNC + "table_properties", "team=sales", SYNC + "table", "named");
      write("tool", "1 id, 'a' p", "append", options);
      write("tool", "2 id, 'b' p", "append", options);

      assertThat(
              spark
                  .sharedState()
                  .externalCatalog()
                  .listPartitionNames("default", "named", scala.Option.empty())
                  .size())
          .isEqualTo(2);
      assertThat(sql.rows("SHOW TBLPROPERTIES named")).contains("team|sales");
      assertThat(Path.of(path("tool"), ".hoodie", "hudi-sql")).exists();
    }

    private void handingOver() {
      String table = "hudi.`" + path("handed") + "`";
      write("handed", "1 id, 'a' p", "append", Map.of());
      String first = spark.sql("DESCRIBE HISTORY " + table).first().get(0).toString();
      Map<String, String> clustering = Map.of("hoodie.clustering.inline", "true");
      write("handed", "2 id, 'a' p", "overwrite", clustering);
      write("handed", "3 id, 'a' p", "append", clustering);

      assertThat(sql.rows("SELECT id FROM " + table)).containsExactly("2", "3");
      assertThat(sql.rows("SELECT id FROM " + table + " VERSION AS OF " + first))
          .containsExactly("1");
      Map<String, String> partly =
          Map.of("hoodie.clustering.inline", "true", "replaceWhere", "p = 'b'");
      assertThat(Failures.of(() -> write("handed", "4 id, 'b' p", "overwrite", partly)))
          .containsIgnoringCase("replaceWhere");

      sql.sql("ALTER TABLE " + table + " ADD CONSTRAINT positive CHECK (id > 0)");
      assertThat(Failures.of(() -> write("handed", "-1 id, 'a' p", "append", clustering)))
          .contains("CHECK constraints");
    }

    private void anotherKey() {
      Map<String, String> keyV = Map.of("hoodie.datasource.write.recordkey.field", "v");
      assertThat(Failures.of(() -> write("handed", "1 id, 1 v, 'a' p", "overwrite", keyV)))
          .contains("HUDI_SCHEMA_MISMATCH");

      String table = "hudi.`" + path("hudis") + "`";
      spark
          .sql("SELECT 1 id, 5 v, 'a' p")
          .write()
          .format("org.apache.hudi.DefaultSource")
          .option("hoodie.table.name", "hudis")
          .option("hoodie.datasource.write.recordkey.field", "id")
          .option("hoodie.datasource.write.partitionpath.field", "p")
          .save(path("hudis"));
      // Hudi would delete these rows before it read them.
      Map<String, String> refused = Map.of("hoodie.clustering.inline", "true");
      write("hudis", "* FROM " + table, "overwrite", refused);
      assertThat(Failures.of(() -> write("hudis", "1 id, 7 v, 'a' p", "overwrite", keyV)))
          .contains("HUDI_SCHEMA_MISMATCH");
      assertThat(sql.rows("SELECT v FROM " + table)).containsExactly("5");
    }

    private Map<String, String> synced(String first, String one, String second, String two) {
      return Map.of(
          SYNC + "enable",
          "true",
          SYNC + "mode",
          "hms",
          SYNC + "metastore.uris",
          metastore.uri(),
          first,
          one,
          second,
          two);
    }

    private void write(String name, String values, String mode, Map<String, String> more) {
      Map<String, String> options = new HashMap<>(more);
      options.put("hoodie.table.name", name);
      options.putIfAbsent("hoodie.datasource.write.recordkey.field", "id");
      options.put("hoodie.datasource.write.partitionpath.field", "p");
      new HudiJob("SELECT " + values, path(name), mode, options).run(spark);
    }

    private static String path(String name) {
      return Path.of("jobs", name).toAbsolutePath().toString();
    }
  }
}
