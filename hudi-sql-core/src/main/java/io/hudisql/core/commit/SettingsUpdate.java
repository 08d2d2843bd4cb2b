package io.hudisql.core.commit;

import io.hudisql.core.lock.TableLock;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.StoredSettings;
import io.hudisql.core.table.TableDefinition;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** Changes the settings that are stored with a table. */
public final class SettingsUpdate {
  private SettingsUpdate() {}

  /** Stores those of the settings that are news to the table; if none is, it writes nothing. */
  public static void declare(
      Snapshot snapshot, Map<String, String> settings, Supplier<Transactions> transactions)
      throws IOException {
    Map<String, String> news = new TreeMap<>(settings);
    news.keySet()
        .removeIf(
            key -> snapshot.definition().config().contains(key) || !StoredSettings.isStorable(key));
    news.entrySet().removeAll(StoredSettings.read(snapshot.metaClient()).entrySet());
    if (news.isEmpty()) {
      return;
    }
    TableDefinition table = snapshot.definition();
    if (table.version() == 5) {
      // It takes no statement yet, but its upgrade needs it registered, and its lock declared.
      apply(
          snapshot.redefined(table.withSchema(table.schemaJson(), table.settings().with(news))),
          stored -> stored.putAll(news));
    } else {
      apply(transactions.get(), stored -> stored.putAll(news));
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
          HoodieTableMetaClient table = handle.open();
          Map<String, String> stored = StoredSettings.read(table);
          change.accept(stored);
          StoredSettings.write(table, stored);
          return stored;
        });
  }
}
