package io.hudisql.spark2.read;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark2.table.Hudi0Table;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The plan node that reads a {@link HudiRelation}. */
public final class HudiRelations {
  private HudiRelations() {}

  public static LogicalPlan of(HudiRelation table) {
    return table.reading(Exprs.attributes(table.schema()));
  }

  public static LogicalPlan showingMetaColumns(LogicalPlan node) {
    HudiRelation table = HudiRelation.of(node).get();
    return table.reading(table.withMetaColumns(node));
  }

  public static HudiRelation load(SparkSession session, CatalogTable entry) {
    return SparkErrors.whileAnalysing(
        () ->
            new HudiRelation(
                session, new Hudi0Table(HudiEntries.address(session, entry)).latest(), entry));
  }

  public static HudiRelation atPath(SparkSession session, String path) {
    return SparkErrors.whileAnalysing(
        () ->
            new HudiRelation(
                session, new Hudi0Table(HudiEntries.addressAt(session, path)).latest(), null));
  }
}
