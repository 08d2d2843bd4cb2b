package io.hudisql.spark.compat;

import io.hudisql.planner.compat.SparkCall;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;

/** A session's catalogs. Their manager is a class in some releases, and an interface in others. */
public final class Catalogs {
  public static final String SESSION = "spark_catalog";

  private Catalogs() {}

  public static CatalogPlugin named(SparkSession session, String name) {
    return SparkCall.CATALOG.on(session.sessionState().catalogManager(), name);
  }

  public static CatalogPlugin current(SparkSession session) {
    return SparkCall.CURRENT_CATALOG.on(session.sessionState().catalogManager());
  }

  public static boolean isTemporaryFunction(SparkSession session, String name) {
    return session.sessionState().catalog().isTemporaryFunction(new FunctionIdentifier(name));
  }

  /** The catalog that a name starts with, if it does. */
  public static Optional<CatalogPlugin> namedBy(SparkSession session, List<String> name) {
    return name.size() > 1
            && SparkCall.IS_CATALOG.<Boolean>on(
                session.sessionState().catalogManager(), name.get(0))
        ? Optional.of(named(session, name.get(0)))
        : Optional.empty();
  }
}
