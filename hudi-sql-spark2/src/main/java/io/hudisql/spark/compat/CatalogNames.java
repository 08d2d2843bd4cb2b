package io.hudisql.spark.compat;

import java.net.URI;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.internal.SQLConf;

/** Completes names and paths as the session catalog does. */
public final class CatalogNames {
  private CatalogNames() {}

  public static TableIdentifier qualified(SessionCatalog catalog, TableIdentifier name) {
    UnaryOperator<String> folded =
        part -> SQLConf.get().caseSensitiveAnalysis() ? part : part.toLowerCase(Locale.ROOT);
    return new TableIdentifier(
        folded.apply(name.table()),
        Scala.option(
            folded.apply(Scala.optional(name.database()).orElseGet(catalog::getCurrentDatabase))));
  }

  /** Spark 2.4 leaves a relative path to the file system. */
  public static URI location(SessionCatalog unusedCatalog, URI given, String unusedDatabase) {
    return given;
  }
}
