package io.hudisql.spark2.catalog;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;

/** Finds the Hudi table behind a name. */
public final class TableNames {
  private TableNames() {}

  /** The catalog's entry, unless a temporary view has the name. */
  public static Optional<CatalogTable> entry(SparkSession session, TableIdentifier name) {
    return session.sessionState().catalog().isTemporaryTable(name)
        ? Optional.empty()
        : entryBehindViews(session, name);
  }

  public static Optional<CatalogTable> entryBehindViews(
      SparkSession session, TableIdentifier name) {
    return anyEntry(session, name).filter(HudiEntries::isHudi);
  }

  static Optional<CatalogTable> anyEntry(SparkSession session, TableIdentifier name) {
    SessionCatalog catalog = session.sessionState().catalog();
    boolean exists =
        !HudiEntries.isPath(name)
            && Scala.optional(name.database()).map(catalog::databaseExists).orElse(true)
            && catalog.tableExists(name);
    return exists ? Optional.of(HudiEntries.entry(session, name)) : Optional.empty();
  }

  public static boolean isHudi(SparkSession session, TableIdentifier name) {
    return HudiEntries.isPath(name) || entry(session, name).isPresent();
  }
}
