package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.SqlEngine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import org.apache.hive.common.util.HiveVersionInfo;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.hive.client.HiveClient;
import org.apache.spark.sql.hudi.HoodieSparkSessionExtension;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The entries in a real Hive metastore, as its other clients see them. */
@Tag("long")
class HiveMetastoreTest {
  @Test
  void entriesFollowTheTable() throws Exception {
    OwnJvm.run(Scenario.class, List.of());
  }

  static final class Scenario {
    private final Metastore metastore = new Metastore();
    private final SparkSession spark =
        builder().withExtensions(LocalSpark.extension()).getOrCreate();
    private final SqlEngine sql = OwnJvm.engine(spark);
    private final HiveClient hive = Metastore.clientOf(spark);

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            Scenario scenario = new Scenario();
            scenario.columnsAndPartitions();
            scenario.aliases();
            scenario.anEntryForIcebergsReaders();
            scenario.overwriteBySaveAsTable();
            scenario.costFollowsThePartitionsChanged();
            scenario.dropSparesLookalikes();
            scenario.aFailedUpdateIsMended();
            scenario.aChangeOfColumnsCutShortIsMended();
            scenario.commentsOfTheCatalogStay();
            scenario.aNestedPartitionField();
            scenario.aHiddenPartitionColumn();
            scenario.storedForms();
            scenario.replaceRetypesAPartitionColumn();
            scenario.aReplaceCutShortAtAnyCallIsFinished();
            scenario.aliasesLoseAnUnsetOption();
            scenario.hiveSyncProcedure();
            scenario.sharingWithStockHudi();
            scenario.entriesOfHiveSync("true");
            scenario.entriesOfHiveSync("false");
          });
    }

    private SparkSession.Builder builder() {
      return metastore
          .spark()
          .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer");
    }

    private void columnsAndPartitions() {
      sql.sql(
          "CREATE TABLE t USING hudi PARTITIONED BY (Day) COMMENT 'orders' TBLPROPERTIES (primaryKey='id') AS SELECT 1 AS id, 'a/b' AS Day, array(1) AS l");
      assertThat(entry("t").storage().inputFormat().get()).endsWith(".HoodieParquetInputFormat");
      assertThat(columns("t")).isEqualTo("id:int,l:array<int>,day:string");
      assertThat(partitions("t")).containsExactly("a/b at t/Day=a%2Fb");

      sql.sql("INSERT INTO t VALUES (2, NULL, NULL), (3, 'c', NULL)");
      sql.sql("ALTER TABLE t DROP PARTITION (day = 'a/b')");
      assertThat(partitions("t"))
          .containsExactly(
              "__HIVE_DEFAULT_PARTITION__ at t/Day=__HIVE_DEFAULT_PARTITION__", "c at t/Day=c");

      sql.sql(
          "ALTER TABLE t ADD COLUMN at TIMESTAMP_NTZ COMMENT '" + "long ".repeat(99) + "' FIRST");
      sql.sql("ALTER TABLE t DROP COLUMN l");
      sql.sql("ALTER TABLE t ALTER COLUMN day COMMENT 'the day'");
      sql.sql(
          "MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 4 AS id, 'd' AS day, 1L AS n) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE");
      // Hive's columns are in the files' order, and Spark's in the declared one.
      assertThat(columns("t")).isEqualTo("id:int,at:timestamp,n:bigint,day:string");
      assertThat(sql.sql("SELECT * FROM t").columns()).startsWith("at", "id");
      assertThat(sql.rows("SHOW TABLE EXTENDED LIKE 't'").get(0))
          .contains("Provider: hudi", "Comment: orders");

      sql.sql("INSERT OVERWRITE t (id, day) VALUES (5, 'e')");
      sql.sql("INSERT INTO hudi.`" + sql.location("t") + "` (id, day) VALUES (6, 'behind')");
      assertThat(partitions("t")).containsExactly("e at t/Day=e");
      sql.sql("UPDATE t SET n = 2");
      assertThat(partitions("t")).containsExactly("behind at t/Day=behind", "e at t/Day=e");

      hive.dropPartitions(
          "default", "t", Scala.seqOf(Scala.immutable(Map.of("day", "e"))), false, false, true);
      sql.sql("MSCK REPAIR TABLE t");
      assertThat(partitions("t")).hasSize(2);

      sql.sql("CREATE OR REPLACE TABLE t USING hudi PARTITIONED BY (n) AS SELECT n, id FROM t");
      assertThat(partitions("t")).containsExactly("2 at t/n=2");
      assertThat(sql.rows("SELECT * FROM t")).containsExactly("2|5", "2|6");
    }

    private void anEntryForIcebergsReaders() {
      String on = " TBLPROPERTIES ('hudi-sql.iceberg'='true')";
      sql.sql("CREATE TABLE ice USING hudi" + on + " AS SELECT 1 AS id, 2S AS v");
      sql.sql("ALTER TABLE ice ALTER COLUMN v TYPE STRING");
      sql.sql("ALTER TABLE ice ADD COLUMN l ARRAY<INT> AFTER id");
      assertThat(entry("ice_iceberg").schema().catalogString())
          .isEqualTo("struct<id:int,l:array<int>,v:string>");
      assertThat(Scala.map(entry("ice_iceberg").properties()))
          .containsEntry("table_type", "ICEBERG")
          .hasEntrySatisfying(
              "metadata_location",
              path -> assertThat(path).matches(".*/ice/metadata/v\\d+03.metadata.json"));

      theEntryNeverGoesBack();

      sql.sql("CREATE TABLE taken_iceberg (id INT) USING hudi");
      assertThat(sql.error("ALTER TABLE ice RENAME TO taken")).contains("taken_iceberg");
      assertThat(sql.error("CREATE TABLE taken (id INT) USING hudi" + on))
          .contains("taken_iceberg");
      sql.sql("ALTER TABLE ice RENAME TO berg");
      assertThat(entry("berg_iceberg").properties().apply("metadata_location")).contains("/berg/");
      sql.sql(
          "ALTER TABLE hudi.`%s` UNSET TBLPROPERTIES ('hudi-sql.iceberg')"
              .formatted(sql.location("berg")));
      assertThat(sql.rows("SHOW TABLES LIKE '*_iceberg'"))
          .singleElement()
          .asString()
          .contains("taken");

      aLateWriterBringsNoEntryBack(on);

      sql.sql("ALTER TABLE berg SET" + on);
      assertThat(sql.rows("SHOW TABLES LIKE '*_iceberg'")).hasSize(2);
      sql.sql("DROP TABLE berg");
      sql.sql("DROP TABLE taken_iceberg");
      assertThat(sql.rows("SHOW TABLES LIKE '*_iceberg'")).isEmpty();
    }

    /** Another process switches the property off while the entry is on its way. */
    private void aLateWriterBringsNoEntryBack(String on) {
      Path folder = sql.location("berg").resolve(".hoodie/hudi-sql");
      Path off = folder.resolve(settingsFile(lastSettingsIn(folder)));
      metastore.beforeNext(
          "create_table",
          () -> Files.copy(off, folder.resolve(settingsFile(lastSettingsIn(folder) + 1))));
      sql.sql("ALTER TABLE berg SET" + on);
      assertThat(sql.rows("SHOW TABLES LIKE 'berg_iceberg'")).isEmpty();
    }

    private static String settingsFile(int number) {
      return "settings-%010d.properties".formatted(number);
    }

    private static int lastSettingsIn(Path folder) {
      int last = 1;
      while (Files.exists(folder.resolve(settingsFile(last + 1)))) {
        last++;
      }
      return last;
    }

    private void theEntryNeverGoesBack() {
      String byPath = "hudi.`" + sql.location("ice") + "`";
      Runnable behind =
          () ->
              assertThat(sql.error("DELETE FROM " + byPath + " WHERE id = 1"))
                  .contains("HUDI_ICEBERG_BEHIND");
      // One writer's change arrives after the next writer has read the entry.
      metastore.beforeNext("alter_table", metastore.alterKeptBackDuring(behind));
      sql.sql("INSERT INTO " + byPath + " (id) VALUES (1)");
      assertEntryShowsVersion("05");

      // Another's arrives after the next writer has changed it, and its first column.
      Callable<?> late = metastore.alterKeptBackDuring(behind);
      sql.sql("ALTER TABLE ice ADD COLUMN m MAP<STRING, INT> FIRST");
      assertEntryShowsVersion("07");
      assertThat(entry("ice_iceberg").schema().fieldNames()).containsExactly("m", "id", "l", "v");
      if (!HiveVersionInfo.getVersion().equals("2.3.9")) {
        assertThatThrownBy(late::call).rootCause().hasMessageContaining("has been modified");
        assertEntryShowsVersion("07");
      }
    }

    private void assertEntryShowsVersion(String ending) {
      assertThat(entry("ice_iceberg").properties().apply("metadata_location"))
          .endsWith(ending + ".metadata.json");
    }

    private void storedForms() {
      sql.sql(
          "CREATE TABLE odd USING hudi PARTITIONED BY (`my part`) TBLPROPERTIES (primaryKey='Order ID') AS SELECT 1 `Order ID`, map(1, 2) m, 'p' `my part`");
      sql.sql("INSERT INTO odd VALUES (2, NULL, 'q')");
      assertThat(columns("odd"))
          .isEqualTo(
              "order_id_d2324255:int,m:array<struct<key:int,value:int>>,my_part_f2aa2e8c:string");
      assertThat(partitions("odd"))
          .containsExactly("p at odd/my_part_f2aa2e8c=p", "q at odd/my_part_f2aa2e8c=q");
      assertThat(sql.rows("SELECT `Order ID`, m[1] FROM odd WHERE `my part` = 'p'"))
          .containsExactly("1|2");
      sql.sql("DROP TABLE odd");
    }

    private void aliases() {
      sql.sql(
          "CREATE TABLE first (id INT, v INT, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', type='mor')");
      sql.sql("INSERT INTO first VALUES (1, 1, 1)");
      sql.sql("ALTER TABLE first RENAME TO m");
      sql.sql("ALTER TABLE m ADD COLUMN w INT");
      sql.sql("INSERT INTO m_rt VALUES (2, 2, 2, 2)");
      sql.sql("UPDATE m SET v = 9 WHERE id = 1");
      assertThat(Scala.list(hive.listTables("default")))
          .containsExactlyInAnyOrder("t", "m", "m_ro", "m_rt");
      for (String name : List.of("m", "m_ro", "m_rt")) {
        assertThat(entry(name).storage().inputFormat().get().contains("Realtime"))
            .isEqualTo(!name.equals("m_ro"));
        assertThat(columns(name)).isEqualTo("id:int,v:int,w:int,p:int");
        assertThat(partitions(name)).containsExactly("1 at m/p=1", "2 at m/p=2");
        assertThat(sql.rows("SELECT v FROM " + name + " WHERE id = 1"))
            .containsExactly(name.equals("m_ro") ? "1" : "9");
      }
      assertThat(sql.error("ALTER TABLE m_ro ADD COLUMNS (x INT)")).contains("alias");
      assertThat(sql.error("DROP TABLE m_ro PURGE")).contains("alias");
      Path folder = sql.location("m");
      sql.sql("DROP TABLE m");
      assertThat(Scala.list(hive.listTables("default"))).containsExactly("t");
      assertThat(folder).doesNotExist();
    }

    private void overwriteBySaveAsTable() {
      spark
          .sql("SELECT 7L AS n, 'x' AS v")
          .write()
          .format("hudi")
          .mode("overwrite")
          .option("overwriteSchema", true)
          .saveAsTable("t");
      assertThat(entry("t").tableType()).isEqualTo(CatalogTableType.MANAGED());
      assertThat(columns("t")).isEqualTo("v:string,n:bigint");
      assertThat(partitions("t")).containsExactly("7 at t/n=7");
    }

    private void costFollowsThePartitionsChanged() {
      List<List<String>> calls = new ArrayList<>();
      for (int partitions : List.of(2, 30)) {
        sql.sql(
            "CREATE TABLE wide USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT id, 0 AS v, id AS p FROM range(%d)"
                .formatted(partitions));
        assertThat(metastore.callsDuring(() -> sql.sql("UPDATE wide SET v = 1")))
            .allMatch(call -> call.matches("get_(table|database).*|shutdown"));
        calls.add(
            metastore.callsDuring(
                () -> {
                  sql.sql("INSERT INTO wide VALUES (99, 0, 99)");
                  sql.sql("ALTER TABLE wide DROP PARTITION (p = 1)");
                }));
        assertThat(partitions("wide_rt")).hasSize(partitions).contains("99 at wide/p=99");
        sql.sql("DROP TABLE wide");
      }
      assertThat(calls.get(1))
          .isEqualTo(calls.get(0))
          .contains("add_partitions_req")
          .doesNotContain("get_partitions", "get_partition_names");
    }

    /** The metastore takes a partition's value for a pattern. */
    private void dropSparesLookalikes() {
      sql.sql(
          "CREATE TABLE alike USING hudi PARTITIONED BY (p) AS SELECT 1 AS id, explode(array('a.b', 'a_b', 'axb', 'a+(', '.*')) AS p");
      for (String value : List.of("a.b", "a+(", ".*")) {
        sql.sql("ALTER TABLE alike DROP PARTITION (p = '" + value + "')");
      }
      assertThat(partitions("alike")).containsExactly("a_b at alike/p=a_b", "axb at alike/p=axb");
      sql.sql("DROP TABLE alike");
    }

    private void aFailedUpdateIsMended() {
      metastore.failingDuring(
          "add_partitions.*",
          () ->
              assertThat(sql.error("INSERT INTO t (n, v) VALUES (8, 'y')"))
                  .contains("HUDI_CATALOG_BEHIND", "rows are in"));
      assertThat(partitions("t")).hasSize(1);
      sql.sql("UPDATE t SET v = 'z'");
      assertThat(partitions("t")).hasSize(2);

      metastore.failingDuring(
          "alter_partitions.*",
          () ->
              assertThat(sql.error("ALTER TABLE t ADD COLUMN w INT"))
                  .contains("HUDI_CATALOG_BEHIND"));
      sql.sql("UPDATE t SET w = 1");
      assertThat(new HiveClientSession(metastore).rows("SELECT n, w FROM t"))
          .containsExactly("7|1", "8|1");
    }

    /** A column in the middle goes by two calls, between which the entry lacks those after it. */
    private void aChangeOfColumnsCutShortIsMended() {
      sql.sql("CREATE TABLE cut USING hudi AS SELECT 1 AS id, array(1) AS l, 'a' AS v");
      metastore.failingDuring(
          "alter_table.*",
          1,
          () ->
              assertThat(sql.error("ALTER TABLE cut DROP COLUMN l"))
                  .contains("HUDI_CATALOG_BEHIND"));
      assertThat(columns("cut")).isEqualTo("id:int");

      sql.sql("UPDATE cut SET v = 'b'");

      assertThat(columns("cut")).isEqualTo("id:int,v:string");
      sql.sql("DROP TABLE cut");
    }

    private void commentsOfTheCatalogStay() {
      sql.sql("CREATE TABLE noted (a INT COMMENT 'ours', b INT) USING hudi");
      new HiveClientSession(metastore)
          .sql("ALTER TABLE noted CHANGE COLUMN b b INT COMMENT 'theirs'");

      sql.sql("ALTER TABLE noted ADD COLUMN c INT");
      assertThat(entry("noted").schema().toDDL())
          .contains("a INT COMMENT 'ours',b INT COMMENT 'theirs',c INT");

      sql.sql("REPLACE TABLE noted (a INT) USING hudi");
      assertThat(entry("noted").schema().toDDL()).endsWith(",a INT");

      new HiveClientSession(metastore)
          .sql(
              "CREATE EXTERNAL TABLE told (a INT COMMENT 'by Hive') ROW FORMAT SERDE '%s' STORED AS INPUTFORMAT '%s' OUTPUTFORMAT '%s' LOCATION '%s'"
                  .formatted(
                      entry("noted").storage().serde().get(),
                      entry("noted").storage().inputFormat().get(),
                      entry("noted").storage().outputFormat().get(),
                      sql.location("noted")));
      sql.sql("INSERT INTO told VALUES (1)");
      assertThat(entry("told").schema().toDDL()).endsWith(",a INT COMMENT 'by Hive'");
      List.of("told", "noted").forEach(name -> sql.sql("DROP TABLE " + name));
    }

    private void aNestedPartitionField() {
      sql.sql(
          "CREATE TABLE nest USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.datasource.write.partitionpath.field'='p,s.x') AS SELECT id, named_struct('x', id * 10) AS s, 'a' AS p FROM range(2)");
      sql.sql("INSERT INTO nest VALUES (2, named_struct('x', 20), 'b')");

      assertThat(new HiveClientSession(metastore).rows("SELECT id, p, s_x_partition FROM nest"))
          .containsExactly("0|a|0", "1|a|10", "2|b|20");
      assertThat(sql.sql("SELECT * FROM nest").columns()).containsExactly("id", "s", "p");
      sql.sql("DROP TABLE nest");
    }

    private void aHiddenPartitionColumn() {
      sql.sql(
          "CREATE TABLE hid USING hudi PARTITIONED BY (days(d), p) CLUSTER BY (id) AS SELECT 1 AS id, 'a' AS p, DATE'2026-03-01' AS d");
      sql.sql("ALTER TABLE hid ADD COLUMN v INT");
      sql.sql("INSERT INTO hid VALUES (2, 'b', DATE'2026-03-02', 7)");
      assertThat(
              new HiveClientSession(metastore)
                  .rows("SELECT id, p, v FROM hid WHERE d_day > '2026-03-01'"))
          .containsExactly("2|b|7");
      assertThat(sql.sql("SELECT * FROM hid").columns()).containsExactly("id", "p", "d", "v");
      sql.sql("DROP TABLE hid");
    }

    private void replaceRetypesAPartitionColumn() {
      sql.sql("CREATE TABLE retyped USING hudi PARTITIONED BY (p) AS SELECT 1 AS id, 1 AS p");
      sql.sql("REPLACE TABLE retyped USING hudi PARTITIONED BY (p) AS SELECT 2 AS id, 'a' AS p");

      assertThat(new HiveClientSession(metastore).rows("SELECT id, p FROM retyped"))
          .containsExactly("2|a");
      sql.sql("DROP TABLE retyped");
    }

    private void aReplaceCutShortAtAnyCallIsFinished() {
      String changes = "alter_table.*|drop_.*|add_partitions.*|create_table.*";
      sql.sql(
          "CREATE TABLE swap USING hudi PARTITIONED BY (p) TBLPROPERTIES (type='mor') AS SELECT array(0) AS a, 0 AS p, 0 AS q");
      String first = sql.sql("DESCRIBE HISTORY swap").rows().get(0).split("\\|", -1)[0];
      boolean[] whole = {false};
      int calls = 0;
      for (; !whole[0]; calls++) {
        int n = calls + 1;
        String column = n % 2 == 0 ? "p" : "q";
        metastore.failingDuring(
            changes,
            calls,
            () -> {
              try {
                sql.sql(
                    "REPLACE TABLE swap USING hudi PARTITIONED BY (%s) AS SELECT %s AS a, %d AS p, %d AS q"
                        .formatted(column, n % 2 == 0 ? "array(0)" : "0", n, n));
                whole[0] = true;
              } catch (Exception failure) {
                assertThat(failure).hasMessageContaining("HUDI_CATALOG_BEHIND");
              }
              assertThat(sql.rows("SELECT p FROM swap")).containsExactly("" + n);
            });
        sql.sql("UPDATE swap SET a = a");
        assertThat(entry("swap").tableType()).isEqualTo(CatalogTableType.MANAGED());
        assertThat(partitions("swap")).containsExactly(n + " at swap/" + column + "=" + n);
        assertThat(new HiveClientSession(metastore).rows("SELECT p, q FROM swap"))
            .containsExactly(n + "|" + n);
      }
      assertThat(calls).isGreaterThan(3);

      sql.sql("ALTER TABLE swap RENAME TO swapped");
      sql.sql("RESTORE TABLE swapped TO VERSION AS OF " + first);
      assertThat(partitions("swapped_rt")).containsExactly("0 at swap/p=0");
      Path warehouse = sql.location("swapped").getParent();
      sql.sql("DROP TABLE swapped");
      assertThat(warehouse).isDirectoryNotContaining("glob:**/swap*");
    }

    private void aliasesLoseAnUnsetOption() {
      String option = "hoodie.write.lock.zookeeper.password";
      sql.sql("CREATE TABLE o (id INT) USING hudi OPTIONS (type 'mor', '" + option + "' 'x')");
      assertThat(Scala.map(entry("o_rt").storage().properties())).containsKey(option);

      sql.sql("ALTER TABLE o UNSET TBLPROPERTIES ('" + option + "')");

      assertThat(Scala.map(entry("o_rt").storage().properties())).doesNotContainKey(option);
      sql.sql("DROP TABLE o");
    }

    private void hiveSyncProcedure() {
      sql.sql("INSERT INTO hudi.`" + sql.location("t") + "` (n) VALUES (9)");
      assertThat(sql.rows("CALL hive_sync('t')")).containsExactly("hive sync success.");
      assertThat(partitions("t")).hasSize(3);

      sql.sql("CREATE TABLE slash USING hudi PARTITIONED BY (p) AS SELECT 1 AS id, 'a/b' AS p");
      sql.sql(
          "CALL hive_sync('slash', metastore_uri => '%s', sync_incremental => 'false')"
              .formatted(metastore.uri()));
      assertThat(partitions("slash")).containsExactly("a/b at slash/p=a%2Fb");

      Metastore other = new Metastore();
      sql.sql("CALL hive_sync('t', metastore_uri => '" + other.uri() + "')");
      assertThat(new HiveClientSession(other).rows("SELECT n FROM t"))
          .containsExactly("7", "8", "9");
      assertThat(spark.sparkContext().hadoopConfiguration().get("hive.metastore.uris"))
          .isEqualTo(metastore.uri());
      sql.sql("DROP TABLE slash");
    }

    /** A job that writes by path and syncs, with the properties for Spark or without. */
    private void entriesOfHiveSync(String forSpark) {
      String name = "job_" + forSpark;
      IntConsumer job =
          id ->
              spark
                  .sql("SELECT " + id + " AS id, 0 AS v, timestamp_seconds(0) AS seen, 'a/b' AS p")
                  .write()
                  .format("org.apache.hudi.DefaultSource")
                  .option("hoodie.table.name", name)
                  .option("hoodie.embed.timeline.server", false)
                  .option("hoodie.write.set.null.for.missing.columns", true)
                  .option("hoodie.datasource.write.table.type", "MERGE_ON_READ")
                  .option("hoodie.datasource.write.recordkey.field", "id")
                  .option("hoodie.datasource.write.partitionpath.field", "p")
                  .option("hoodie.datasource.write.partitionpath.urlencode", true)
                  .option("hoodie.datasource.meta.sync.enable", true)
                  .option("hoodie.datasource.hive_sync.mode", "hms")
                  .option("hoodie.datasource.hive_sync.metastore.uris", metastore.uri())
                  .option("hoodie.datasource.hive_sync.sync_as_datasource", forSpark)
                  .mode("append")
                  .save(Path.of("warehouse", name).toAbsolutePath().toString());
      SparkSession.setActiveSession(spark);
      job.accept(1);
      sql.sql("UPDATE " + name + " SET v = 1");
      assertThat(sql.rows("SELECT v FROM " + name + "_ro")).containsExactly("0");
      sql.sql("INSERT OVERWRITE " + name + "_rt VALUES (1, 2, now(), 'a/b'), (2, 2, now(), 'c')");
      sql.sql("ALTER TABLE " + name + " ADD COLUMN w INT");

      for (String entry : List.of(name, name + "_ro", name + "_rt")) {
        assertThat(columns(entry)).isEqualTo("id:int,v:int,seen:bigint,w:int,p:string");
        assertThat(partitions(entry))
            .containsExactly("a%2Fb at " + name + "/a%2Fb", "c at " + name + "/c");
        assertThat(entry(entry).storage().inputFormat().get().contains("Realtime"))
            .isEqualTo(!entry.endsWith("_ro"));
      }
      job.accept(3);
      assertThat(sql.rows("SELECT id, v FROM " + name)).containsExactly("1|2", "2|2", "3|0");
      spark
          .table(name)
          .localCheckpoint()
          .write()
          .format("hudi")
          .mode("overwrite")
          .saveAsTable(name);
      assertThat(columns(name)).isEqualTo("id:int,v:int,seen:bigint,w:int,p:string");
      sql.sql("DROP TABLE " + name);
      assertThat(Scala.list(hive.listTables("default"))).containsExactly("t");
    }

    private void sharingWithStockHudi() {
      SparkSession.clearActiveSession();
      SparkSession.clearDefaultSession();
      SqlEngine stock =
          OwnJvm.engine(
              builder()
                  .withExtensions(new HoodieSparkSessionExtension())
                  .config(
                      "spark.sql.catalog.spark_catalog",
                      "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
                  .config("hoodie.embed.timeline.server", false)
                  .config("hoodie.datasource.hive_sync.metastore.uris", metastore.uri())
                  .getOrCreate());
      String definition =
          " (id INT, v INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', type='mor')";
      stock.sql("CREATE TABLE theirs" + definition);
      sql.sql("CREATE TABLE ours" + definition);
      for (String name : List.of("theirs", "ours")) {
        stock.sql("INSERT INTO " + name + " VALUES (1, 1, 'a')");
        sql.sql("INSERT INTO " + name + " VALUES (2, 2, 'b')");
        sql.sql("ALTER TABLE " + name + " ADD COLUMN w INT");
        stock.sql("REFRESH TABLE " + name);
        stock.sql("UPDATE " + name + " SET w = 3");
        assertThat(sql.rows("SELECT id, w FROM " + name)).containsExactly("1|3", "2|3");
        assertThat(partitions(name + "_ro"))
            .containsExactly("a at " + name + "/p=a", "b at " + name + "/p=b");
        sql.sql("DROP TABLE " + name);
      }
      assertThat(Scala.list(hive.listTables("default"))).containsExactly("t");
    }

    private CatalogTable entry(String name) {
      return hive.getTable("default", name);
    }

    private String columns(String name) {
      return entry(name)
          .schema()
          .catalogString()
          .replaceAll("^struct<(_hoodie_\\w+:string,){5}|>$", "");
    }

    private List<String> partitions(String name) {
      return Scala.stream(hive.getPartitions("default", name, Scala.none()))
          .map(
              partition ->
                  partition.spec().values().head()
                      + " at "
                      + partition.location().getPath().replaceAll(".*/warehouse/|-[-\\w]{36}", ""))
          .sorted()
          .toList();
    }
  }
}
