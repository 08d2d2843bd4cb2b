package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever call fails, the table is wholly before or after, and the next statement mends it. */
class StorageFailureTest {
  private static final String COMPACTING =
      "type='mor', 'hoodie.compact.inline.max.delta.commits'='1'";
  private static final String TIDYING =
      "type='cow', 'hoodie.clean.commits.retained'='1', 'hoodie.metadata.compact.max.delta.commits'='1'";
  private static final String VERSION_6 = ", 'hoodie.write.table.version'='6'";

  /** Tries only each so-manyth call in the long sweeps. */
  private static final int STEP = Integer.getInteger("hudisql.faults.step", 1);

  @ParameterizedTest
  @EnumSource(names = {"FULL_DISK", "DEATH"})
  void atSomeCalls(Fault fault) {
    new FaultSweep(COMPACTING).run(fault, 4, fault == Fault.DEATH ? 13 : 5);
  }

  @Test
  void anOutageAtTheCommitPointNamesTheVersionToLookFor() {
    TestDatabase db = new TestDatabase();
    db.sql("CREATE TABLE t (id INT) USING hudi");
    AtomicBoolean down = new AtomicBoolean();
    String error =
        WatchedFiles.watching(
            db.spark(),
            (call, path) -> {
              if (call == WatchedFiles.Call.RENAMED && path.endsWith(".commit")) {
                down.set(true);
              }
              if (down.get()) {
                throw new IOException("Injected failure");
              }
            },
            () -> db.error("INSERT INTO t VALUES (1)"));
    assertThat(error)
        .contains("HUDI_COMMIT_UNKNOWN", new TableFolder(db.location("t")).commits().get(0));
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1");
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void atEachCallOfACommit(Fault fault) {
    new FaultSweep("type='cow'").run(fault, 0, STEP);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void atEachCallOfACommitAndItsCompaction(Fault fault) {
    new FaultSweep(COMPACTING).run(fault, 0, STEP);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void atEachCallOnVersion6(Fault fault) {
    new FaultSweep("type='mor'" + VERSION_6).run(fault, 0, STEP);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"FULL_DISK", "DEATH"})
  void atEachCallOfUpkeep(Fault fault) {
    new FaultSweep(TIDYING).run(fault, 0, STEP);
  }
}
