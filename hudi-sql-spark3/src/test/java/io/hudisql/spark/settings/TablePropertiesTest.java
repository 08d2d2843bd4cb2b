package io.hudisql.spark.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.junit.jupiter.api.Test;

class TablePropertiesTest {
  private final TestDatabase database = new TestDatabase();

  @Test
  void everyWayToGiveAPropertyIsJudged() {
    database.sql("CREATE TABLE t (id INT) USING hudi TBLPROPERTIES (team = 'sales')");

    for (String statement :
        List.of(
            "CREATE TABLE u (id INT) USING hudi TBLPROPERTIES (%s)",
            "CREATE TABLE u (id INT) USING hudi OPTIONS (%s)",
            "CREATE TABLE u USING hudi OPTIONS (%s) AS SELECT 1 AS id",
            "CREATE TABLE u LIKE t TBLPROPERTIES (%s)",
            "CREATE OR REPLACE TABLE t (id INT) USING hudi TBLPROPERTIES (%s)",
            "ALTER TABLE t SET TBLPROPERTIES (%s)")) {
      assertThat(database.error(statement.formatted("'primary_key' = 'id'")))
          .contains("HUDI_SETTING_REFUSED", "primaryKey");
    }
    assertThat(
            database.error(
                "CREATE TABLE u (id INT, p INT) USING hudi TBLPROPERTIES ('hoodie.table.partition.fields' = 'p')"))
        .contains("PARTITIONED BY");
    assertThat(database.rows("SHOW TABLES")).hasSize(1);
  }

  @Test
  void aTableThatHasRefusedPropertiesGoesOnWorking() throws IOException {
    database.sql("CREATE TABLE t (id INT) USING hudi TBLPROPERTIES (primaryKey = 'id')");
    Map<String, String> hudis =
        Map.of(
            "hoodie.clustering.inline", "true",
            "hoodie.bucket.index.num.bukets", "4",
            "hoodie.sql.insert.mode", "whichever",
            "hoodie.datasource.write.operation", "bulk_insert");
    Map<String, String> others =
        Map.of("primary_key", "id", "delta.appendOnly", "yes", "hoodie.table.tpye", "mor");
    CatalogTable entry = HudiEntries.entry(database.spark(), new TableIdentifier("t"));
    Path stored = database.location("t").resolve(".hoodie/hudi-sql");
    Properties settings = new Properties();
    try (InputStream first =
        Files.newInputStream(stored.resolve("settings-0000000001.properties"))) {
      settings.load(first);
    }
    settings.putAll(hudis);
    try (OutputStream next =
        Files.newOutputStream(stored.resolve("settings-0000000002.properties"))) {
      settings.store(next, null);
    }
    Map<String, String> properties = Scala.map(entry.properties());
    properties.putAll(others);
    properties.putAll(hudis);
    database
        .spark()
        .sessionState()
        .catalog()
        .alterTable(
            CatalogTables.withProperties(
                entry, properties, Scala.map(entry.storage().properties())));

    database.sql("INSERT INTO t VALUES (1)");
    assertThat(database.error("INSERT INTO t VALUES (1)")).contains("HUDI_DUPLICATE_KEY");
    database.sql("ALTER TABLE t SET TBLPROPERTIES (team = 'sales')");
    database.sql("CREATE TABLE alike LIKE t");
    String text = database.spark().sql("SHOW CREATE TABLE t").first().getString(0);
    database.sql(text.replace(database.name() + ".t", "again"));
    assertThat(text).contains("sales");
    for (Map<String, String> refused : List.of(hudis, others)) {
      database.sql(
          "ALTER TABLE t UNSET TBLPROPERTIES ('" + String.join("', '", refused.keySet()) + "')");
      assertThat(String.join(" ", database.rows("SHOW TBLPROPERTIES t")))
          .doesNotContain(refused.keySet());
    }
  }

  @Test
  void theOlderNamesChooseTheInsertOperationAndTheSessionWins() {
    database.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey = 'id',"
            + " 'hoodie.spark.sql.insert.into.operation' = 'upsert') AS SELECT 1 AS id, 0 AS v");

    database.sql("SET hoodie.sql.bulk.insert.enable = false");
    database.sql("INSERT INTO t VALUES (1, 1)");
    database.sql("SET hoodie.sql.bulk.insert.enable = true");
    database.sql("INSERT INTO t VALUES (1, 2)");
    database.sql("SET hoodie.sql.insert.mode = strict");
    assertThat(database.error("INSERT INTO t VALUES (1, 3)")).contains("HUDI_DUPLICATE_KEY");
    database.sql("SET hoodie.sql.insert.mode = non-strict");
    database.sql("INSERT INTO t VALUES (1, 4)");
    assertThat(database.rows("SELECT v FROM t")).containsExactly("1", "2", "4");

    database.sql("SET spark.hoodie.datasource.write.operation = upsert");
    database.sql("INSERT INTO t VALUES (1, 5)");
    database.sql("SET hoodie.datasource.write.operation = delete");
    assertThat(database.error("INSERT INTO t VALUES (1, 6)"))
        .contains("hoodie.datasource.write.operation");
    assertThat(database.rows("SELECT v FROM t")).containsExactly("5");
  }
}
