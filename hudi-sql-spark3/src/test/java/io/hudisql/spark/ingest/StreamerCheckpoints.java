package io.hudisql.spark.ingest;

import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;

/** Stands in for Hudi Streamer, whose bundle is not among the tests' dependencies. */
final class StreamerCheckpoints {
  private StreamerCheckpoints() {}

  /** Makes an empty commit that holds the checkpoint under Streamer's key. */
  static void leave(TestDatabase database, String table, String checkpoint) throws IOException {
    Target target = TableLookup.of(database.spark(), table, "a test").target();
    new StatementRun(database.spark(), new RowStatement("INSERT", target), new StatementMetrics())
        .preparedBy(
            transaction -> {
              transaction.note(
                  org.apache.hudi.common.table.checkpoint.StreamerCheckpointV2
                      .STREAMER_CHECKPOINT_KEY_V2,
                  checkpoint);
              return true;
            })
        .commit();
  }
}
