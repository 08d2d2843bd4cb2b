package io.hudisql.spark.ddl;

import io.hudisql.core.commit.Transactions;
import io.hudisql.core.service.MetadataTable;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.statement.InsertedRows;
import io.hudisql.spark.statement.Inserts;
import io.hudisql.spark.statement.RowStatement;
import io.hudisql.spark.statement.Target;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Lays down a new table in a claimed folder. */
final class TableBuild {
  private TableBuild() {}

  /**
   * Returns the empty table as a statement's target.
   *
   * @param defaults the settings that it gets where the request is silent
   */
  static Target empty(
      SparkSession session, TableRequest request, Map<String, String> defaults, TableHandle handle)
      throws IOException {
    request
        .newTable(defaults)
        .create(
            handle.conf(),
            handle.location(),
            request.name().database().get(),
            request.name().table());
    Transactions transactions = StatementRun.transactions(session, handle);
    Snapshot created = transactions.run("CREATE TABLE", transaction -> transaction.snapshot());
    new MetadataTable(created, transactions.engine()).initialize();
    return new Target(HudiTables.relation(new HudiTable(session, created, null)));
  }

  /** The statement that gives a new table the rows of its query. */
  static RowStatement firstRows(
      SparkSession session, String name, Target target, LogicalPlan query) {
    return Inserts.append(
        name,
        target,
        new InsertedRows(session, target)
            .align(query, Collections.emptyList(), false, Collections.emptyMap()));
  }
}
