package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.HudiSqlExtension;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.testing.SqlEngine;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.hive.client.HiveClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Hive metastore is asked for nothing that Glue would refuse, or pay for without need. */
@Tag("long")
class GlueLimitsTest {
  @Test
  void entriesKeepWithinThem() throws Exception {
    OwnJvm.run(Scenario.class, List.of());
  }

  static final class Scenario {
    private final Metastore metastore = new Metastore();
    private final SparkSession spark =
        metastore.spark().withExtensions(new HudiSqlExtension()).getOrCreate();
    private final SqlEngine sql = OwnJvm.engine(spark);
    private final HiveClient hive = Metastore.clientOf(spark);

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            Scenario scenario = new Scenario();
            scenario.aCommentIsOneShortLine();
            scenario.whatChangesNothingAltersNothing();
            scenario.aRunOfInsertsSeldomAltersTheTable();
            scenario.aRenameNeedsNoHelpFromTheCatalog();
          });
    }

    private void aCommentIsOneShortLine() {
      String start = "x".repeat(254);
      sql.sql(
          "CREATE TABLE t (id INT COMMENT '%s😀', v INT, p INT COMMENT 'c\\r\\nd') USING hudi PARTITIONED BY (p)"
              .formatted(start));
      sql.sql("ALTER TABLE t ALTER COLUMN v COMMENT 'a\\nb\\n'");

      assertThat(hive.getTable("default", "t").schema().toDDL())
          .endsWith("id INT COMMENT '" + start + "',v INT COMMENT 'a b',p INT COMMENT 'c d'");
      assertThat(spark.table("t").schema().apply("v").getComment().get()).isEqualTo("a\nb\n");
    }

    private void whatChangesNothingAltersNothing() {
      for (String statement :
          List.of(
              "ALTER TABLE t ALTER COLUMN v COMMENT 'A b'",
              "ALTER TABLE t SET TBLPROPERTIES ('team' = 'shop')",
              "COMMENT ON TABLE t IS 'orders'")) {
        assertThat(alters(() -> sql.sql(statement))).as(statement).hasSize(1);
        assertThat(alters(() -> sql.sql(statement))).as(statement).isEmpty();
      }
    }

    private void aRunOfInsertsSeldomAltersTheTable() {
      List<String> alters =
          alters(
              () -> {
                for (int p = 1; p <= 17; p++) {
                  sql.sql("INSERT INTO t VALUES (1, 1, " + p + ")");
                  assertThat(partitionsOf("t")).hasSize(p);
                }
              });

      assertThat(alters).hasSize(1);
    }

    private void aRenameNeedsNoHelpFromTheCatalog() {
      refuseRenames();
      // Like one on an object store, a table that was replaced keeps its folder under a new name.
      sql.sql(
          "CREATE OR REPLACE TABLE t USING hudi PARTITIONED BY (v) TBLPROPERTIES (primaryKey = 'id', type = 'mor') AS SELECT 1 AS id, 2 AS v");
      Path folder = sql.location("t");

      assertThat(alters(() -> sql.sql("ALTER TABLE t RENAME TO u")))
          .noneMatch(call -> call.startsWith("alter_partition"));

      assertThat(Scala.list(hive.listTables("default")))
          .containsExactlyInAnyOrder("u", "u_ro", "u_rt");
      assertThat(hive.getTable("default", "u").tableType()).isEqualTo(CatalogTableType.MANAGED());
      assertThat(partitionsOf("u")).containsExactly("v=2");
      assertThat(sql.location("u")).isEqualTo(folder);
      assertThat(sql.rows("SELECT * FROM u")).containsExactly("1|2");
    }

    /** As Glue's client does, in Spark's own JVM. */
    private void refuseRenames() {
      InvocationHandler refusing =
          (proxy, method, arguments) -> {
            if (method.getName().equals("alterTable")
                && arguments.length == 3
                && !((CatalogTable) arguments[2]).identifier().table().equals(arguments[1])) {
              throw new UnsupportedOperationException();
            }
            try {
              return method.invoke(hive, arguments);
            } catch (InvocationTargetException failure) {
              throw failure.getCause();
            }
          };
      try {
        Field client = HiveExternalCatalog.class.getDeclaredField("client");
        client.setAccessible(true);
        client.set(
            spark.sharedState().externalCatalog().unwrapped(),
            Proxy.newProxyInstance(
                HiveClient.class.getClassLoader(), new Class<?>[] {HiveClient.class}, refusing));
      } catch (ReflectiveOperationException failure) {
        throw new LinkageError("Spark's catalog has no such field", failure);
      }
    }

    private List<String> alters(Runnable action) {
      return metastore.callsDuring(action).stream()
          .filter(call -> call.startsWith("alter_"))
          .toList();
    }

    private List<String> partitionsOf(String table) {
      return Scala.list(hive.getPartitionNames(hive.getTable("default", table), Scala.none()));
    }
  }
}
