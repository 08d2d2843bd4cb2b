package io.hudisql.spark.ddl;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableCaches;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Commits what a table declares, once its rows are known to agree, and tells the catalog. */
final class Redefinition {
  private final SparkSession session;
  private final HudiTable table;
  private final String statement;
  private final Transactions transactions;
  private final Map<Function<List<AttributeReference>, Expression>, Supplier<HudiSqlException>>
      refusals = new LinkedHashMap<>();

  /** Steps that may fail on storage. */
  interface Steps {
    void run() throws IOException;
  }

  Redefinition(SparkSession session, HudiTable table, String statement) {
    this.session = session;
    this.table = table;
    this.statement = statement;
    this.transactions = StatementRun.transactions(session, table.handle(session));
  }

  Transactions transactions() {
    return transactions;
  }

  /** Makes the commit fail if a stored row passes the condition. */
  void refusing(
      Function<List<AttributeReference>, Expression> condition,
      Supplier<HudiSqlException> failure) {
    refusals.put(condition, failure);
  }

  /** Runs the steps, if asked while no other writer can commit. */
  void holdingLock(boolean locked, Steps steps) throws IOException {
    if (!locked) {
      steps.run();
      return;
    }
    transactions
        .lock()
        .holding(
            () -> {
              steps.run();
              return this;
            });
  }

  /** Commits the definition with no change to any row. */
  void commit(TableDefinition after) throws IOException {
    commitUnannounced(after, transaction -> true);
    announce();
  }

  /** The same without a word to caches and the catalog. */
  void commitUnannounced(TableDefinition after, StatementRun.Preparation preparation)
      throws IOException {
    transactions
        .refreshed()
        .run(
            statement,
            transaction -> {
              preparation.prepare(transaction);
              check(transaction);
              transaction.redefine(after);
              transaction.note(StatementRun.APPLICATION, session.sparkContext().applicationId());
              // No commit may get a later instant than this one and yet have the earlier schema.
              return transactions
                  .lock()
                  .holding(
                      () -> {
                        transaction.begin(
                            WriteOperationType.ALTER_SCHEMA,
                            Collections.emptyList(),
                            Collections.emptyList());
                        transaction.commit(Collections.emptyList());
                        return after;
                      });
            });
  }

  /** Commits a statement whose target has the new definition. */
  void commit(RowStatement rows) throws IOException {
    new StatementRun(session, rows, new StatementMetrics())
        .preparedBy(
            transaction -> {
              check(transaction);
              return true;
            })
        .commit(transactions.refreshed());
    announce();
  }

  private void check(Transaction transaction) {
    if (!transaction.snapshot().definition().hasColumnsOf(table.tableSchema().definition())) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          table.name(), "its columns or constraints changed after the statement was analysed");
    }
    Target stored = new Target(HudiTables.relation(table));
    refusals.forEach(
        (condition, failure) -> {
          JobPhases.enter(session.sparkContext(), "checking the stored rows");
          transaction.footprint().read(partition -> true);
          LogicalPlan rows =
              Plans.filter(
                  condition.apply(stored.columns()),
                  stored.scan(transaction.snapshot(), ScanScope.unrecorded()));
          if (!Plans.collect(session, Plans.first(Plans.project(Collections.emptyList(), rows)))
              .isEmpty()) {
            throw failure.get();
          }
        });
  }

  private void announce() {
    TableCaches.forget(session, table);
    CatalogSync.afterChange(session, table, entry -> entry);
  }
}
