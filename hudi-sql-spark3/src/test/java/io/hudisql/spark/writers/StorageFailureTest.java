package io.hudisql.spark.writers;

import org.junit.jupiter.api.Tag;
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
