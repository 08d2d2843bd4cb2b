package io.hudisql.spark.analysis;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.table.FixedProperties;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.scan.HudiTable;
import java.util.Optional;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.UnresolvedCatalogRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Gives a catalog's Hudi table our own scan, or Hudi's where ours cannot read it. */
final class ReadAnalysis implements StatementRule {
  private final SparkSession session;

  ReadAnalysis(SparkSession session) {
    this.session = session;
  }

  /** The entry of a Hudi table that Spark has resolved in its own way. */
  static Optional<CatalogTable> entryOf(LogicalPlan node) {
    return node instanceof LogicalRelation
        ? Scala.optional(((LogicalRelation) node).catalogTable()).filter(HudiTables::isHudi)
        : Optional.empty();
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    return entryOf(node).map(cached -> read(cached.identifier()));
  }

  /** Spark keeps what it has resolved, so the entry is looked up again. */
  private LogicalPlan read(TableIdentifier name) {
    CatalogTable entry = HudiTables.entry(session, name);
    if (!HudiTables.isHudi(entry)) {
      session.sessionState().catalog().refreshTable(name);
      return new UnresolvedCatalogRelation(entry);
    }
    refuseSaveAsTable(entry);
    HudiTable table = HudiTables.load(session, entry);
    TableDefinition definition = table.tableSchema().definition();
    if (HudiTables.isOursToRead(entry) && TableFeatures.isReadable(definition)) {
      return HudiTables.relation(table);
    }
    return session
        .read()
        .format("hudi")
        .options(Scala.map(entry.storage().properties()))
        .option(
            FixedProperties.SCHEMA_ON_READ,
            definition.settings().flag(FixedProperties.SCHEMA_ON_READ, false))
        .load(table.location())
        .queryExecution()
        .analyzed();
  }

  /**
   * In overwrite mode Spark looks the table up and then drops it, folder and all, before any rule
   * sees the write. That look-up is the only warning.
   */
  private static void refuseSaveAsTable(CatalogTable entry) {
    StackTraceElement[] calls = Thread.currentThread().getStackTrace();
    for (int i = 1; i < calls.length; i++) {
      if (calls[i].getClassName().equals(DataFrameWriter.class.getName())
          && calls[i].getMethodName().equals("saveAsTable")
          && calls[i - 1].getMethodName().equals("table")) {
        throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
            "saveAsTable in overwrite mode on " + HudiTables.displayName(entry.identifier()),
            "Use insertInto in that mode, or drop the table first");
      }
    }
  }
}
