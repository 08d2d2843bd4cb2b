package io.hudisql.spark.procedure;

import io.hudisql.core.commit.Transactions;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.service.LiveWriters;
import io.hudisql.core.setting.Setting;
import io.hudisql.core.setting.SettingCheck;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.TableProperties;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableCaches;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.statement.Target;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Runs a procedure that changes a table: under our lock, and with settings that keep Hudi from
 * upgrading the table, dropping its indexes or rolling back a live writer.
 */
final class GuardedCall {
  private static final Pattern GUARDED_SETTINGS =
      Pattern.compile(
          "hoodie\\.(metadata\\..*|table\\..*|write\\.(lock\\..*|concurrency\\.mode|auto\\.upgrade|table\\.version)"
              + "|clean(er)?\\..*failed\\.writes.*|base\\.path|index\\.type)");

  final SparkSession session;
  final Arguments arguments;
  final TableHandle handle;
  private final Target target;
  private final Transactions transactions;

  GuardedCall(SparkSession session, Arguments arguments) throws IOException {
    for (String key : arguments.options().keySet()) {
      if (GUARDED_SETTINGS.matcher(key).matches()) {
        throw arguments.invalid("options cannot set " + key + ", which follows from the table");
      }
    }
    SettingCheck.WRITE_OPTION.check(arguments.options());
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

  List<Row> locked(Work work) throws IOException {
    List<Row> result = transactions.lock().holding(() -> work.run(this));
    TableCaches.refresh(session, target.relation());
    // A rollback can bring back partitions and columns.
    Optional<CatalogTable> entry = target.table().entry();
    if (entry.isPresent()) {
      CatalogSync.afterCommit(session, HudiTables.load(session, entry.get()));
    }
    return result;
  }

  /** For Hudi's services, which would roll back the metadata commit of another product's writer. */
  List<Row> besideOurWriters(Work work) throws IOException {
    return without(LiveWriters::foreign, work);
  }

  List<Row> alone(Work work) throws IOException {
    return without(LiveWriters::all, work);
  }

  private List<Row> without(Function<LiveWriters, List<String>> inTheWay, Work work)
      throws IOException {
    return locked(
        call -> {
          LiveWriters writers = LiveWriters.afterRollingBackTheDead(handle, engine());
          writers.refuse(inTheWay.apply(writers), arguments.procedure());
          return work.run(call);
        });
  }

  HudiEngine engine() {
    return transactions.engine();
  }

  /** Hudi's procedures take their write settings from the session, so they get one of their own. */
  List<Row> dispatch() {
    Snapshot snapshot = handle.latest();
    SparkSession guarded = Sessions.copy(session);
    SQLConf conf = Sessions.conf(guarded);
    Properties settings =
        HudiConfigs.serviceProperties(snapshot.metaClient(), snapshot.definition());
    settings.stringPropertyNames().stream()
        .filter(key -> key.startsWith(Setting.HUDI_PREFIX))
        .forEach(key -> conf.setConfString(key, settings.getProperty(key)));
    conf.setConfString(TableProperties.VERSION, Integer.toString(snapshot.definition().version()));
    conf.setConfString(Settings.LOCK_PROVIDER, HudiConfigs.LOCK_ALREADY_HELD);
    conf.setConfString(Setting.AUTO_CLEAN.key(), "false");
    conf.setConfString(Setting.AUTO_ARCHIVE.key(), "false");
    conf.setConfString(Setting.INLINE_COMPACTION.key(), "false");
    return Procedures.dispatch(session, guarded, arguments);
  }
}
