package io.hudisql.spark.catalog;

import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** From an entry of the session catalog to the table behind it. */
public final class HudiTables {

  private HudiTables() {}

  public static HudiTable atPath(SparkSession session, String path) {
    return SparkErrors.whileAnalysing(
        () -> new HudiTable(session, handleAt(session, path).latest(), null));
  }

  public static HudiTable load(SparkSession session, CatalogTable entry) {
    return SparkErrors.whileAnalysing(
        () -> new HudiTable(session, handle(session, entry).latest(), entry));
  }

  /** The relation that the table's name resolves to. */
  public static LogicalPlan relation(SparkSession session, CatalogTable entry) {
    return Relations.named(session, load(session, entry), entry);
  }

  public static LogicalPlan relation(HudiTable table) {
    return Relations.of(table);
  }

  static TableHandle handleAt(SparkSession session, String path) throws IOException {
    return new TableHandle(HudiEntries.addressAt(session, path));
  }

  public static TableHandle handle(SparkSession session, CatalogTable entry) throws IOException {
    return new TableHandle(HudiEntries.address(session, entry));
  }

  /** The table at a location, with the normalized properties of its catalog entry. */
  public static TableHandle handle(
      SparkSession session, String name, Path location, Map<String, String> properties)
      throws IOException {
    return new TableHandle(Sessions.address(session, name, location, properties));
  }
}
