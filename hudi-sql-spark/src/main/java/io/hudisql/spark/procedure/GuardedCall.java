package io.hudisql.spark.procedure;

import io.hudisql.core.commit.Transactions;
import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.service.LiveWriters;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.IcebergSync;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableCaches;
import io.hudisql.spark.scan.HudiTable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/** A call that changes a table, and so holds it. */
final class GuardedCall {
  final SparkSession session;
  final Arguments arguments;
  final TableHandle handle;
  final Target target;
  private final Transactions transactions;

  private GuardedCall(SparkSession session, Arguments arguments) throws IOException {
    this.session = session;
    this.arguments = arguments;
    TableLookup table = arguments.table(session);
    handle = table.handle();
    target = table.target();
    transactions = StatementRun.transactions(session, handle);
  }

  /** What is done with the lock held. */
  interface Work {
    List<Row> run(GuardedCall call) throws IOException;
  }

  static Procedure.Body locked(Work work) {
    return (session, arguments) -> new GuardedCall(session, arguments).run(work);
  }

  private List<Row> run(Work work) throws IOException {
    List<Row> result = transactions.lock().holding(() -> work.run(this));
    TableCaches.refresh(session, target.relation());
    // A rollback can bring back partitions and columns.
    Optional<CatalogTable> entry = HudiTable.from(target.table()).entry();
    if (entry.isPresent()) {
      CatalogSync.afterCommit(session, HudiTables.load(session, entry.get()));
    } else {
      IcebergSync.after(session, HudiTable.from(target.table()));
    }
    return result;
  }

  /** For Hudi's services, which would roll back the metadata commit of another product's writer. */
  static Procedure.Body besideOurWriters(Work work) {
    return without(LiveWriters::foreign, work);
  }

  static Procedure.Body alone(Work work) {
    return without(LiveWriters::all, work);
  }

  private static Procedure.Body without(Function<LiveWriters, List<String>> inTheWay, Work work) {
    return locked(
        call -> {
          LiveWriters writers = LiveWriters.afterRollingBackTheDead(call.handle, call.engine());
          writers.refuse(inTheWay.apply(writers), call.arguments.procedure());
          return work.run(call);
        });
  }

  HudiEngine engine() {
    return transactions.engine();
  }
}
