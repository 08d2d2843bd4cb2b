package io.hudisql.spark.catalog;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.compat.CatalogTables;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.session.Sessions;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.DropTablePreEvent;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEvent;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEventListener;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.types.StructType;

/**
 * Keeps {@code saveAsTable} in overwrite mode from deleting a Hudi table. Spark drops the table
 * before any rule sees the write, so this hears of the drop, makes it spare the folder, and lets
 * the rule put the entry back.
 */
public final class SaveAsTableGuard implements ExternalCatalogEventListener {
  private static final ThreadLocal<CatalogTable> DROPPED = new ThreadLocal<>();
  private static final ThreadLocal<StructType> HIVE_COLUMNS = new ThreadLocal<>();
  private static final Set<ExternalCatalog> GUARDED =
      Collections.newSetFromMap(Collections.synchronizedMap(new WeakHashMap<>()));

  private final ExternalCatalog catalog;

  private SaveAsTableGuard(ExternalCatalog catalog) {
    this.catalog = catalog;
  }

  static void install(SparkSession session) {
    ExternalCatalogWithListener catalog = session.sharedState().externalCatalog();
    if (GUARDED.add(catalog)) {
      catalog.addListener(new SaveAsTableGuard(catalog.unwrapped()));
    }
  }

  @Override
  public void onEvent(ExternalCatalogEvent event) {
    if (event instanceof DropTablePreEvent
        && Arrays.stream(Thread.currentThread().getStackTrace())
            .anyMatch(SaveAsTableGuard::isSaveAsTable)) {
      CatalogTable entry =
          catalog.getTable(
              ((DropTablePreEvent) event).database(), ((DropTablePreEvent) event).name());
      if (HudiTables.isHudi(entry)) {
        if (CatalogEntries.isHive(SparkSession.active())) {
          HIVE_COLUMNS.set(new HiveEntries(SparkSession.active()).columnsOf(entry));
        }
        catalog.alterTable(CatalogTables.withType(entry, CatalogTableType.EXTERNAL()));
        DROPPED.set(entry);
      }
    }
  }

  private static boolean isSaveAsTable(StackTraceElement call) {
    return call.getClassName().endsWith(".DataFrameWriter")
        && call.getMethodName().equals("saveAsTable");
  }

  /**
   * Readies an overwrite: puts back the entry that this thread's {@code saveAsTable} has just
   * dropped. Later releases, such as 4.0.5, leave the drop to the command that we replace.
   *
   * @return whether a Hudi table is overwritten
   */
  public static boolean restore(SparkSession session, TableIdentifier name, CatalogTable wanted) {
    SessionCatalog catalog = session.sessionState().catalog();
    CatalogTable entry = DROPPED.get();
    StructType inHive = HIVE_COLUMNS.get();
    DROPPED.remove();
    HIVE_COLUMNS.remove();
    if (entry != null
        && HudiTables.displayName(entry.identifier())
            .equalsIgnoreCase(HudiTables.displayName(name))) {
      CatalogEntries.putBack(session, entry, inHive);
    } else if (catalog.tableExists(name)) {
      entry = HudiTables.entry(session, name);
    } else {
      return false;
    }
    if (!HudiTables.isHudi(entry)) {
      if (HudiTables.isHudi(wanted)) {
        catalog.dropTable(name, true, false);
      }
      return false;
    }
    checkIsSameTable(session, entry, wanted, "overwrite");
    return true;
  }

  /** Fails if the write gives another format or path than the table has. */
  public static void checkIsSameTable(
      SparkSession session, CatalogTable entry, CatalogTable wanted, String mode) {
    String format = wanted.provider().get();
    boolean elsewhere =
        Scala.optional(wanted.storage().locationUri())
            .filter(
                path ->
                    !new Path(
                            session
                                .sessionState()
                                .catalog()
                                .makeQualifiedTablePath(path, entry.database()))
                        .equals(new Path(entry.location())))
            .isPresent();
    if (elsewhere
        || !(HudiTables.isHudi(format)
            || format.equals(Sessions.conf(session).defaultDataSourceName()))) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          mode + " with another format or path",
          HudiTables.displayName(entry.identifier()),
          "leave that out, or drop the table first");
    }
  }
}
