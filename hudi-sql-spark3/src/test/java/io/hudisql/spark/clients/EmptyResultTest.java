package io.hudisql.spark.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** PyHive cannot fetch a result without columns, and dbt fetches those of its ALTER statements. */
class EmptyResultTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void hasTheColumnThatTheThriftServerAnnounces() {
    for (String statement :
        List.of(
            "CREATE TABLE t (id INT) USING hudi",
            "ALTER TABLE t ADD COLUMNS v STRING",
            "ALTER TABLE t CHANGE COLUMN v COMMENT 'text'")) {
      QueryResult result = db.sql(statement);
      assertThat(result.columns()).as(statement).containsExactly("Result");
      assertThat(result.rows()).as(statement).isEmpty();
    }
  }
}
