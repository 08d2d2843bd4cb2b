package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.Undecided;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Changes the settings that are stored with a table. */
public final class SettingsUpdate {
  private SettingsUpdate() {}

  /** Stores those of the settings that are news to the table; if none is, it writes nothing. */
  public static void declare(
      Snapshot snapshot, Map<String, String> settings, Supplier<Transactions> transactions)
      throws IOException {
    Map<String, String> news = StoredSettings.newsAmong(snapshot.metaClient(), settings);
    if (news.isEmpty()) {
      return;
    }
    TableDefinition table = snapshot.definition();
    if (table.version() == 5) {
      // It takes no statement yet, but its upgrade needs it registered, and its lock declared.
      apply(
          snapshot.redefined(table.withSchema(table.schemaJson(), table.settings().with(news))),
          stored -> Retention.putAll(stored, news));
    } else {
      apply(transactions.get(), stored -> Retention.putAll(stored, news));
    }
  }

  public static void apply(Transactions transactions, Consumer<Map<String, String>> change)
      throws IOException {
    apply(transactions.lock(), transactions.handle(), change);
  }

  /** Under the lock that the snapshot's settings ask for. */
  public static void apply(Snapshot snapshot, Consumer<Map<String, String>> change)
      throws IOException {
    apply(Transactions.lockOf(snapshot), snapshot.handle(), change);
  }

  private static void apply(
      TableLock lock, TableHandle handle, Consumer<Map<String, String>> change) throws IOException {
    lock.holding(
        () -> {
          try {
            return StoredSettings.update(handle.open(), change);
          } catch (Undecided unknown) {
            throw ErrorClass.HUDI_COMMIT_UNKNOWN
                .with(handle.name(), "of the settings", String.valueOf(unknown.getMessage()))
                .causedBy(unknown);
          }
        });
  }
}
