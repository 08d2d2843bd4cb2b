package io.hudisql.spark2.catalog;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogRules;
import io.hudisql.spark2.compat.Spark2Parsing;
import io.hudisql.spark2.compat.Spark2Plans;
import java.util.Collections;
import java.util.Optional;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QualifiedTableName;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;

/**
 * Spark opens a table by Hudi's data source before a rule of ours sees it, which needs Kryo, lists
 * all its files and changes the session's settings. A stand-in in its cache of tables spares that.
 */
public final class StandIns {
  private StandIns() {}

  public static void spareHudisReader(SparkSession session, TableIdentifier name) {
    SessionCatalog catalog = session.sessionState().catalog();
    TableIdentifier full = CatalogRules.LINE.qualified(catalog, name);
    QualifiedTableName key = new QualifiedTableName(full.database().get(), full.table());
    Optional<CatalogTable> entry =
        catalog.getCachedTable(key) == null ? TableNames.anyEntry(session, name) : Optional.empty();
    entry
        .filter(HudiEntries::isHudi)
        .ifPresent(
            table ->
                catalog.cacheTable(
                    key,
                    Spark2Plans.relation(new StandIn(session), Collections.emptyList(), table)));
    entry.filter(view -> view.viewText().isDefined()).ifPresent(view -> spareInView(session, view));
  }

  /** A view's names are in the database that was current when it was made. */
  private static void spareInView(SparkSession session, CatalogTable view) {
    for (TableIdentifier name : Spark2Parsing.namesInView(session, view.viewText().get())) {
      spareHudisReader(
          session,
          name.database().isDefined()
              ? name
              : new TableIdentifier(name.table(), view.viewDefaultDatabase()));
    }
  }

  private static final class StandIn extends BaseRelation {
    private final SparkSession session;

    StandIn(SparkSession session) {
      this.session = session;
    }

    @Override
    public SQLContext sqlContext() {
      return session.sqlContext();
    }

    @Override
    public StructType schema() {
      return new StructType();
    }
  }
}
