package io.hudisql.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

class CommitsTest {
  private final TestDatabase db = new TestDatabase();

  @OnBothTableTypes
  void eachCommitNamesWhatItDid(TableType type) throws IOException {
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', "
            + type.property()
            + ") AS SELECT int(id) id, 0 n, string(id % 2) p FROM range(6)");
    assertThat(lastOperation()).isEqualTo("INSERT");
    db.sql("UPDATE t SET n = 1 WHERE id = 2");
    assertThat(lastOperation()).isEqualTo("UPSERT");
    db.sql("DELETE FROM t WHERE id = 0");
    assertThat(lastOperation()).isEqualTo("DELETE");
    db.sql("DELETE FROM t WHERE p = '1'");
    assertThat(lastOperation()).isEqualTo("DELETE_PARTITION");

    assertThat(db.rows("SELECT id, n FROM t")).containsExactly("2|1", "4|0");
  }

  private String lastOperation() throws IOException {
    try (Stream<Path> timeline = Files.list(db.location("t").resolve(".hoodie"))) {
      Path last =
          timeline
              .filter(file -> file.getFileName().toString().matches("\\d+\\.\\w*commit"))
              .max(Comparator.naturalOrder())
              .orElseThrow();
      return new ObjectMapper().readTree(last.toFile()).get("operationType").asText();
    }
  }

  @Test
  void allScansOfAQuerySeeOneCommit() {
    db.sql("CREATE TABLE t USING hudi AS SELECT 1 id");
    Dataset<Row> counts = db.spark().sql("SELECT count(*), (SELECT count(id) FROM t) FROM t");

    // Spark plans a subquery's scan one step after the others.
    counts.queryExecution().sparkPlan();
    db.sql("INSERT INTO t VALUES (2)");

    assertThat(counts.collectAsList()).containsExactly(RowFactory.create(1L, 1L));
    assertThat(counts.toDF("a", "b").collectAsList()).containsExactly(RowFactory.create(2L, 2L));
  }
}
