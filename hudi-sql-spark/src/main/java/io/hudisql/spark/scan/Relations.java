package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.spark.compat.QueryPlans;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** The plan node that reads a {@link HudiTable}. */
public final class Relations {
  private Relations() {}

  public static LogicalPlan of(HudiTable table) {
    return DataSourceV2Relation.create(table, Scala.none(), Scala.none());
  }

  /** The node that the entry's name resolves to. */
  public static LogicalPlan named(SparkSession session, HudiTable table, CatalogTable entry) {
    CatalogPlugin catalog = Catalogs.named(session, Catalogs.SESSION);
    Identifier name = Identifier.of(new String[] {entry.database()}, entry.identifier().table());
    return DataSourceV2Relation.create(table, Scala.option(catalog), Scala.option(name));
  }

  public static LogicalPlan reading(HudiTable table, List<AttributeReference> output) {
    return QueryPlans.relation(table, output);
  }

  public static LogicalPlan withTable(LogicalPlan node, HudiTable table) {
    DataSourceV2Relation relation = (DataSourceV2Relation) node;
    return QueryPlans.withTable(relation, table, relation.options());
  }

  /** The node's columns, and then the meta columns. */
  public static List<AttributeReference> withMetaColumns(LogicalPlan node) {
    return Scala.list(((DataSourceV2Relation) node).withMetadataColumns().output());
  }
}
