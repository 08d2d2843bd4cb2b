package io.hudisql.spark.compat;

import java.net.URI;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;

/** Completes names and paths as the session catalog does. */
public final class CatalogNames {
  private CatalogNames() {}

  public static TableIdentifier qualified(SessionCatalog catalog, TableIdentifier name) {
    return catalog.qualifyIdentifier(name);
  }

  public static URI location(SessionCatalog catalog, URI given, String database) {
    return catalog.makeQualifiedTablePath(given, database);
  }
}
