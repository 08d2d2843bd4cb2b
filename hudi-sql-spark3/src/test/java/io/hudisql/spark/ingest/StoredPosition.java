package io.hudisql.spark.ingest;

import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.util.function.UnaryOperator;

/** Gives the table t a position as an earlier release, or an earlier day, would have left it. */
final class StoredPosition {
  private StoredPosition() {}

  static void rewrite(TestDatabase database, String name, UnaryOperator<String> change)
      throws IOException {
    Target target = TableLookup.of(database.spark(), "t", "a test").target();
    new StatementRun(database.spark(), new RowStatement("INSERT", target), new StatementMetrics())
        .preparedBy(
            transaction -> {
              transaction
                  .positions()
                  .put(name, change.apply(transaction.positions().get(name).orElse("")));
              return true;
            })
        .commit();
  }
}
