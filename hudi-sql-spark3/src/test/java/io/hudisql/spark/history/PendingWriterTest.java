package io.hudisql.spark.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.commit.Transactions;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.junit.jupiter.api.Test;

/** History and upkeep while a transaction that began earlier is still open. */
class PendingWriterTest {

  private final TestDatabase database = new TestDatabase();

  @Test
  void versionsFollowTheOrderOfCompletion() throws IOException {
    database.sql("CREATE TABLE t (id INT, p STRING) USING hudi PARTITIONED BY (p)");
    database.sql("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    String quick =
        transactions()
            .run(
                "SLOW",
                slow -> {
                  beginDropping(slow, "p=a");
                  database.sql("UPDATE t SET id = 3 WHERE p = 'b'");
                  String version = database.version("t");

                  assertThat(database.rows("VACUUM t RETAIN 0 HOURS").get(0))
                      .startsWith("0|")
                      .contains("live writer");
                  assertThat(database.error("CALL upgrade_table('t', 'NINE')"))
                      .contains("HUDI_TABLE_BUSY");
                  assertThat(database.rows("CALL run_clean('t', retain_commits => 5)")).isEmpty();
                  slow.commit(List.of());
                  return version;
                });
    String slow = database.version("t");

    assertThat(slow).isLessThan(quick);
    assertThat(database.rows("SELECT id FROM t VERSION AS OF " + quick)).containsExactly("1", "3");
    assertThat(database.rows("SELECT id FROM t VERSION AS OF " + slow)).containsExactly("3");
    database.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(database.error("SELECT id FROM t VERSION AS OF " + quick))
        .contains("earliest version left is " + slow);
  }

  /** By reflection, since the operation is a constant of the jar's own Hudi. */
  private static void beginDropping(Transaction transaction, String partition) {
    try {
      MethodUtils.invokeMethod(
          transaction,
          "begin",
          Class.forName("io.hudisql.shaded.org.apache.hudi.common.model.WriteOperationType")
              .getField("DELETE_PARTITION")
              .get(null),
          List.of(),
          transaction.snapshot().slices(Set.of(partition)));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private Transactions transactions() throws IOException {
    return StatementRun.transactions(
        database.spark(), TableLookup.of(database.spark(), "t", "test").handle());
  }
}
