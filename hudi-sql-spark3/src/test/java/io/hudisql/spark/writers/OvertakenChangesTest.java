package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.foreign.ResumedStream;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hudi's stream of changes while two statements write at once. */
@Tag("long")
class OvertakenChangesTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void aStreamMissesNoStatementThatBeganBeforeItsLastBatch() {
    db.sql(
        """
        CREATE TABLE t (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p)
        TBLPROPERTIES (primaryKey='id', 'hoodie.table.cdc.enabled'='true')""");
    db.sql("INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'y')");
    ResumedStream stream = ResumedStream.ofChanges(db);
    Race race = new Race(db);
    List<String> early = new CopyOnWriteArrayList<>();
    race.run(
        "DELETE FROM t WHERE id = 1 AND p = 'x'",
        attempt -> {
          if (attempt == 1) {
            race.rival("UPDATE t SET v = 'c2' WHERE p = 'y'");
            early.addAll(stream.catchUp());
          }
        });
    assertThat(early).containsExactly("i|null|a", "i|null|b", "i|null|c", "u|c|c2");
    assertThat(stream.catchUp()).containsExactly("d|a|null");
  }
}
