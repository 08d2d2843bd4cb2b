package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class IdentityRaceTest {
  private final TestDatabase db = new TestDatabase();

  @BeforeEach
  void createTable() {
    db.sql("CREATE TABLE t (v STRING, id BIGINT GENERATED ALWAYS AS IDENTITY) USING hudi");
    db.sql("INSERT INTO t VALUES ('first')");
  }

  @Test
  void theLoserOfARaceDrawsAgain() {
    assertThat(new Race(db).run("INSERT INTO t VALUES ('slow')", "INSERT INTO t VALUES ('rival')"))
        .isEqualTo(2);

    assertThat(db.rows("SELECT id, v FROM t")).containsExactly("1|first", "2|rival", "3|slow");
  }

  @Test
  @Tag("long")
  void theCountOutlivesTheCommitsThatAnotherWriterArchives() {
    Map<String, String> archiving =
        Map.of(
            "hoodie.table.name", "t",
            "hoodie.datasource.write.operation", "bulk_insert",
            "hoodie.metadata.enable", "false",
            "hoodie.clean.commits.retained", "1",
            "hoodie.keep.min.commits", "2",
            "hoodie.keep.max.commits", "3");
    for (int id = -1; id >= -4; id--) {
      StockHudi.current().save("SELECT 'stock' v, " + id + "L id", db.location("t"), archiving);
    }
    assertThat(db.location("t").resolve(".hoodie/timeline/history"))
        .isDirectoryContaining("glob:**.parquet");

    db.sql("INSERT INTO t VALUES ('last')");

    assertThat(db.rows("SELECT id, v FROM t WHERE id > 0")).containsExactly("1|first", "2|last");
  }
}
