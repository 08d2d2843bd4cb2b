package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ColumnEvolutionTest {
  private static final List<String> EVOLUTION =
      List.of(
          "hoodie.schema.on.read.enable",
          "hoodie.datasource.write.schema.allow.auto.evolution.column.drop");

  private final TestDatabase database = new TestDatabase();

  @Tag("long")
  @OnBothTableTypes
  void stockHudiAndWeTakeTurnsAtOneTable(TableType type) {
    // Keeps other tests out of stock Hudi's session while it has this one's settings.
    synchronized (StockHudi.current()) {
      takeTurns(StockHudi.current(), type);
    }
  }

  private void takeTurns(StockHudi stock, TableType type) {
    String theirs = database.name() + "_evolved";
    Path folder = database.folder().resolve(theirs);
    EVOLUTION.forEach(key -> stock.sql("SET " + key + "=true"));
    try {
      stock.sql(
          "CREATE TABLE %s (id INT, a STRING, b STRING, s STRUCT<x: INT>) USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id', %s)"
              .formatted(theirs, folder, type.property()));
      stock.sql(
          "INSERT INTO "
              + theirs
              + " VALUES (1, 'a1', 'b1', struct(1)), (2, 'a2', 'b2', struct(2))");
      stock.sql("UPDATE " + theirs + " SET a = 'logged' WHERE id = 2");
      for (String change :
          List.of(
              "RENAME COLUMN a TO c",
              "RENAME COLUMN s.x TO y",
              "DROP COLUMN b",
              "ADD COLUMN b STRING")) {
        stock.sql("ALTER TABLE " + theirs + " " + change);
      }
      database.sql("CREATE TABLE t USING hudi LOCATION '" + folder + "'");
      assertThat(database.rows("SELECT id, c, s.y FROM t WHERE b IS NULL"))
          .containsExactly("1|a1|1", "2|logged|2");

      database.sql("UPDATE t SET b = 'ours' WHERE id = 1");
      database.sql("ALTER TABLE t RENAME COLUMN c TO d");
      stock.sql("REFRESH TABLE " + theirs);
      stock.sql("UPDATE " + theirs + " SET b = 'theirs' WHERE id = 2");
      assertThat(database.rows("SELECT id, d, b FROM t"))
          .containsExactly("1|a1|ours", "2|logged|theirs");
      stock.assertReadsSameRows(database, "t");
    } finally {
      EVOLUTION.forEach(key -> stock.sql("RESET " + key));
    }
  }

  @Test
  void theCommitAloneDefinesTheTable() throws IOException {
    database.sql("CREATE TABLE t USING hudi AS SELECT 1 AS id, 2Y AS a");
    Path settings = database.location("t").resolve(".hoodie/hudi-sql");
    List<Path> before = list(settings);
    database.sql("ALTER TABLE t RENAME COLUMN a TO b");
    database.sql("ALTER TABLE t ALTER COLUMN b FIRST");
    database.sql("ALTER TABLE t ADD CONSTRAINT small CHECK (b < 9)");
    // As if each process had died right after its commit.
    for (Path file : list(settings)) {
      if (!before.contains(file)) {
        Files.delete(file);
      }
    }
    assertThat(database.rows("SELECT *, typeof(b) FROM t")).containsExactly("2|1|tinyint");
    assertThat(database.error("UPDATE t SET b = 9")).contains("small");
  }

  @Tag("long")
  @Test
  void aRenameOutlivesTheArchivingOfItsCommit() throws IOException {
    database.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES ('hoodie.clean.commits.retained'='1', 'hoodie.keep.min.commits'='2', 'hoodie.keep.max.commits'='3', 'hoodie.metadata.enable'='false') AS SELECT 'old' AS a, 0 AS p");
    database.sql("ALTER TABLE t RENAME COLUMN a TO b");
    Path history = database.location("t").resolve(".hoodie/.schema");
    Path rename =
        list(history).stream()
            .filter(file -> file.toString().endsWith("schemacommit"))
            .findFirst()
            .orElseThrow();
    for (int commit = 0; commit < 60 && Files.exists(rename); commit++) {
      database.sql("INSERT INTO t VALUES ('new', 1)");
    }
    assertThat(rename).doesNotExist();
    assertThat(database.rows("SELECT b FROM t WHERE p = 0")).containsExactly("old");
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  @Test
  void aDataFrameOutlivesAnAddedColumnButNotARenamedOne() {
    database.sql("CREATE TABLE t USING hudi AS SELECT 1 AS a");
    Dataset<Row> earlier = database.spark().table("t");
    database.sql("ALTER TABLE t ADD COLUMN b INT");
    assertThat(earlier.where("a = 1").count()).isEqualTo(1);
    database.sql("ALTER TABLE t RENAME COLUMN a TO c");
    assertThatThrownBy(() -> earlier.where("a = 1").count()).hasMessageContaining("renamed");
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
