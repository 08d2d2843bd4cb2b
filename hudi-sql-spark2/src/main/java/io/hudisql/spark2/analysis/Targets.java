package io.hudisql.spark2.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark2.catalog.TableNames;
import io.hudisql.spark2.compat.Spark2Parsing;
import io.hudisql.spark2.read.HudiRelation;
import io.hudisql.spark2.read.HudiRelations;
import io.hudisql.table.error.ErrorClass;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/** Finds the table that a statement changes, and readies what it writes. */
final class Targets {
  private Targets() {}

  /**
   * The Hudi table that a statement names to change: by its entry, its path or a view of just it.
   */
  static Optional<Target> targetOf(SparkSession session, TableIdentifier name) {
    if (HudiEntries.isPath(name)) {
      return Optional.of(new Target(HudiRelations.of(HudiRelations.atPath(session, name.table()))));
    }
    Optional<CatalogTable> entry = TableNames.entry(session, name);
    return entry.isPresent()
        ? Optional.of(targetOf(session, entry.get()))
        : targetOf(session, Plans.prepare(session, Spark2Parsing.relation(name)).analyzed());
  }

  static Optional<Target> targetOf(SparkSession session, LogicalPlan table) {
    if (table instanceof UnresolvedRelation) {
      return targetOf(session, ((UnresolvedRelation) table).tableIdentifier());
    }
    if (table instanceof SubqueryAlias) {
      return targetOf(session, ((SubqueryAlias) table).child());
    }
    Optional<CatalogTable> entry =
        Spark2ReadAnalysis.entryOf(table)
            .flatMap(cached -> TableNames.entryBehindViews(session, cached.identifier()));
    return entry.isPresent()
        ? Optional.of(targetOf(session, entry.get()))
        : HudiRelation.of(table).map(found -> new Target(HudiRelations.of(found)));
  }

  /** A query counts as resolved before Spark 2.4 has given its decimals their last types. */
  static LogicalPlan settled(SparkSession session, LogicalPlan query) {
    return Plans.prepare(session, query).analyzed();
  }

  /** Spark 2.4 parses {@code PARTITION (p = NULL)} as that text. */
  static void refuseNullText(Stream<String> partitionValues, String statement, String remedy) {
    if (partitionValues.anyMatch("NULL"::equalsIgnoreCase)) {
      throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
          "Telling NULL from 'NULL' in " + statement, remedy);
    }
  }

  static Target targetOf(SparkSession session, CatalogTable entry) {
    if (!HudiEntries.isOursToRead(entry)) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "change a read-optimized alias",
          HudiEntries.displayName(entry.identifier()),
          "name the table itself");
    }
    return new Target(HudiRelations.of(HudiRelations.load(session, entry)));
  }
}
