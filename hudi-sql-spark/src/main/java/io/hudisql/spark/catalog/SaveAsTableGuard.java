package io.hudisql.spark.catalog;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.table.error.ErrorClass;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.CreateTablePreEvent;
import org.apache.spark.sql.catalyst.catalog.DropTablePreEvent;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEvent;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEventListener;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code saveAsTable} in overwrite mode from deleting a Hudi table. Some releases of Spark
 * drop the table before any rule sees the write. So every drop but our own {@link #drop} is made to
 * spare the folder, and the rule that then meets the write puts the entry back.
 */
public final class SaveAsTableGuard implements ExternalCatalogEventListener {
  private static final ThreadLocal<Boolean> DROP_IS_OURS = ThreadLocal.withInitial(() -> false);
  private static final ThreadLocal<Spared> SPARED = new ThreadLocal<>();

  private final ExternalCatalog catalog;

  private static final class Spared {
    final CatalogTable entry;
    final @Nullable StructType inHive;

    Spared(SparkSession session, CatalogTable entry) {
      this.entry = entry;
      inHive = CatalogEntries.isHive(session) ? new HiveEntries(session).columnsOf(entry) : null;
    }
  }

  private SaveAsTableGuard(ExternalCatalog catalog) {
    this.catalog = catalog;
  }

  /** To be called for each statement, as Spark removes a listener that a cancellation meets. */
  static synchronized void install(ExternalCatalogWithListener catalog) {
    if (catalog.listeners().stream().noneMatch(SaveAsTableGuard.class::isInstance)) {
      catalog.addListener(new SaveAsTableGuard(catalog.unwrapped()));
    }
  }

  /** Drops an entry, and with a managed table its folder. */
  public static void drop(SparkSession session, CatalogTable entry, boolean purge) {
    DROP_IS_OURS.set(true);
    try {
      DdlPlans.drop(entry.identifier(), purge).run(session);
    } finally {
      DROP_IS_OURS.remove();
    }
  }

  @Override
  public void onEvent(ExternalCatalogEvent event) {
    if (event instanceof DropTablePreEvent || event instanceof CreateTablePreEvent) {
      SPARED.remove();
    }
    if (event instanceof DropTablePreEvent && !DROP_IS_OURS.get()) {
      DropTablePreEvent drop = (DropTablePreEvent) event;
      try {
        spare(catalog.getTable(drop.database(), drop.name()));
      } catch (Exception failure) {
        if (!(failure instanceof NoSuchTableException)) {
          // Spark would only log an exception, and go on to delete the folder.
          throw new LinkageError(
              "Did not drop " + drop.name() + ", since the catalog failed: " + failure, failure);
        }
      }
    }
  }

  private void spare(CatalogTable entry) {
    if (HudiEntries.isHudi(entry)) {
      Spared spared = new Spared(SparkSession.active(), entry);
      if (!entry.tableType().equals(CatalogTableType.EXTERNAL())) {
        catalog.alterTable(CatalogTables.withType(entry, CatalogTableType.EXTERNAL()));
      }
      SPARED.set(spared);
    }
  }

  /**
   * Readies an overwrite: puts back the entry that this thread's {@code saveAsTable} has just
   * dropped. Later releases, such as 4.0.5, leave the drop to the command that we replace.
   *
   * @return whether a Hudi table is overwritten
   */
  public static boolean restore(SparkSession session, TableIdentifier name, CatalogTable wanted) {
    SessionCatalog catalog = session.sessionState().catalog();
    Spared spared = SPARED.get();
    SPARED.remove();
    CatalogTable entry;
    if (catalog.tableExists(name)) {
      entry = HudiEntries.entry(session, name);
    } else if (spared != null
        && HudiEntries.displayName(spared.entry.identifier())
            .equalsIgnoreCase(HudiEntries.displayName(name))) {
      entry = spared.entry;
      CatalogEntries.putBack(session, entry, spared.inHive);
    } else {
      return false;
    }
    if (!HudiEntries.isHudi(entry)) {
      if (HudiEntries.isHudi(wanted)) {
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
        || !(HudiEntries.isHudi(format)
            || format.equals(Sessions.conf(session).defaultDataSourceName()))) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          mode + " with another format or path",
          HudiEntries.displayName(entry.identifier()),
          "leave that out, or drop the table first");
    }
  }
}
