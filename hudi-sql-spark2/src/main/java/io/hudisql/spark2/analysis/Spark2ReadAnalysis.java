package io.hudisql.spark2.analysis;

import io.hudisql.planner.analysis.NodeRule;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark2.catalog.Spark2OverwriteGuard;
import io.hudisql.spark2.read.HudiRelation;
import io.hudisql.spark2.read.HudiRelations;
import io.hudisql.spark2.table.Hudi0Definition;
import io.hudisql.spark2.table.Hudi0Features;
import io.hudisql.table.definition.FixedProperties;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.UnresolvedCatalogRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Gives a catalog's Hudi table our own scan, or Hudi's where ours cannot read it. */
final class Spark2ReadAnalysis implements NodeRule {
  private final SparkSession session;

  Spark2ReadAnalysis(SparkSession session) {
    this.session = session;
  }

  /** The entry of a Hudi table that Spark has resolved in its own way. */
  static Optional<CatalogTable> entryOf(LogicalPlan node) {
    return node instanceof LogicalRelation
        ? Scala.optional(((LogicalRelation) node).catalogTable()).filter(HudiEntries::isHudi)
        : Optional.empty();
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    return entryOf(node).map(cached -> read(cached.identifier()));
  }

  /** Spark keeps what it has resolved, so the entry is looked up again. */
  private LogicalPlan read(TableIdentifier name) {
    CatalogTable entry = HudiEntries.entry(session, name);
    if (!HudiEntries.isHudi(entry)) {
      session.sessionState().catalog().refreshTable(name);
      return new UnresolvedCatalogRelation(entry);
    }
    Spark2OverwriteGuard.checkLookup(entry);
    HudiRelation table = HudiRelations.load(session, entry);
    Hudi0Definition definition = Hudi0Definition.from(table.tableSchema().definition());
    if (HudiEntries.isOursToRead(entry) && Hudi0Features.isReadable(definition)) {
      return HudiRelations.of(table);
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
}
