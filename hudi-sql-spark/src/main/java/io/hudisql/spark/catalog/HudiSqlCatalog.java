package io.hudisql.spark.catalog;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.TimeTravel;
import io.hudisql.spark.session.HudiBundle;
import io.hudisql.table.error.ErrorClass;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.connector.catalog.CatalogExtension;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Makes the session catalog hand out our table for each Hudi table. Without it Spark refuses {@code
 * writeTo}, time travel and much of ALTER before an extension's rules have run.
 */
public final class HudiSqlCatalog extends DelegatingCatalogExtension {
  private static final String SETTING = "spark.sql.catalog.spark_catalog";
  private static final String HUDIS_CATALOG = "org.apache.spark.sql.hudi.catalog.HoodieCatalog";
  private static final Set<CatalogPlugin> EXTENDED =
      Collections.newSetFromMap(Collections.synchronizedMap(new WeakHashMap<>()));

  /**
   * Becomes the session's catalog, unless the user has set one that is there. Safe while the
   * analyzer is built.
   */
  public static void setAsDefault(SparkSession session) {
    SQLConf conf = Sessions.conf(session);
    if (!conf.contains(SETTING)
        || (conf.getConfString(SETTING).trim().equals(HUDIS_CATALOG) && !HudiBundle.isPresent())) {
      conf.setConfString(SETTING, HudiSqlCatalog.class.getName());
    }
  }

  /** Becomes the session's catalog, or slips in beneath the one that the user has set. */
  public static synchronized void install(SparkSession session) {
    setAsDefault(session);
    CatalogPlugin outer = load(session);
    SaveAsTableGuard.install(session.sharedState().externalCatalog());
    if (EXTENDED.add(outer)) {
      InputFormatNames.supply(session);
      ExtensionOrder.check(session);
      if (outer instanceof CatalogExtension && !(outer instanceof HudiSqlCatalog)) {
        HudiSqlCatalog inner = new HudiSqlCatalog();
        inner.setDelegateCatalog(DdlPlans.sessionCatalog(session.sessionState().catalog()));
        ((CatalogExtension) outer).setDelegateCatalog(inner);
      }
    }
  }

  private static CatalogPlugin load(SparkSession session) {
    String name = Catalogs.SESSION;
    return Sessions.conf(session).getConfString(SETTING).equals(HudiSqlCatalog.class.getName())
        ? loadOurs(session, name)
        : Catalogs.named(session, name);
  }

  /**
   * Spark loads a catalog through the thread's class loader, and the threads that open the Thrift
   * server's sessions cannot see what came by {@code --jars}.
   */
  static CatalogPlugin loadOurs(SparkSession session, String name) {
    Thread thread = Thread.currentThread();
    ClassLoader threads = thread.getContextClassLoader();
    thread.setContextClassLoader(HudiSqlCatalog.class.getClassLoader());
    try {
      return Catalogs.named(session, name);
    } finally {
      thread.setContextClassLoader(threads);
    }
  }

  @Override
  public Table loadTable(Identifier name) throws NoSuchTableException {
    SparkSession session = SparkSession.active();
    if (isPath(name)) {
      HudiTable table = HudiTables.atPath(session, name.name());
      return SparkErrors.whileAnalysing(() -> ReplacedEntries.follow(session, table));
    }
    Table table = super.loadTable(name);
    return entryOf(table)
        .<Table>map(entry -> SparkErrors.whileAnalysing(() -> ReplacedEntries.load(session, entry)))
        .orElse(table);
  }

  /** Spark would change only the catalog's entry, and the table would not follow. */
  @Override
  public Table alterTable(Identifier name, TableChange... changes) throws NoSuchTableException {
    if (entryOf(super.loadTable(name)).isPresent()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "alter only the catalog's entry", name, "use ALTER TABLE");
    }
    return super.alterTable(name, changes);
  }

  private static boolean isPath(Identifier name) {
    return name.namespace().length == 1
        && HudiEntries.isPath(CatalogTables.name(name.namespace()[0], name.name()));
  }

  @Override
  public Table loadTable(Identifier name, String version) throws NoSuchTableException {
    Table table = loadTable(name);
    return table instanceof HudiTable
        ? SparkErrors.whileAnalysing(() -> TimeTravel.toVersion((HudiTable) table, version))
        : super.loadTable(name, version);
  }

  @Override
  public Table loadTable(Identifier name, long micros) throws NoSuchTableException {
    Table table = loadTable(name);
    return table instanceof HudiTable
        ? SparkErrors.whileAnalysing(() -> TimeTravel.toTimestamp((HudiTable) table, micros))
        : super.loadTable(name, micros);
  }

  private static Optional<CatalogTable> entryOf(Table table) {
    return table instanceof V1Table
        ? Optional.of(((V1Table) table).v1Table()).filter(HudiEntries::isHudi)
        : Optional.empty();
  }
}
