package io.hudisql.planner.compat;

import io.hudisql.table.library.Implementations;
import java.net.URI;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** How a Spark line completes the name, the place and the columns of a new table. */
public interface CatalogRules {
  CatalogRules LINE = Implementations.of(CatalogRules.class);

  TableIdentifier qualified(SessionCatalog catalog, TableIdentifier name);

  URI location(SessionCatalog catalog, URI given, String database);

  /** As we keep them: CHAR and VARCHAR are strings with metadata. */
  StructType declared(StructType columns, String statement);

  /**
   * A query's columns keep their comments and lengths, but not what holds only in their own table.
   */
  StructType ofQuery(LogicalPlan query);
}
