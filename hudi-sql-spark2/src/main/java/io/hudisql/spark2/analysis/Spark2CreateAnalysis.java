package io.hudisql.spark2.analysis;

import io.hudisql.planner.analysis.FirstRows;
import io.hudisql.planner.analysis.NodeRule;
import io.hudisql.planner.analysis.RowStatements;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.analysis.WriteOptions;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark2.catalog.TableNames;
import io.hudisql.spark2.command.Spark2Action;
import io.hudisql.spark2.command.Spark2ChangeCommand;
import io.hudisql.spark2.command.Spark2CreateCommand;
import java.util.Optional;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.CreateTable;

/** CREATE TABLE, its AS SELECT form, and {@code saveAsTable}. */
final class Spark2CreateAnalysis implements NodeRule {
  private final SparkSession session;

  Spark2CreateAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof CreateTable) || !node.childrenResolved()) {
      return Optional.empty();
    }
    CreateTable create = (CreateTable) node;
    CatalogTable wanted = create.tableDesc();
    Optional<CatalogTable> existing =
        create.query().isDefined() && create.mode() == SaveMode.Append
            ? TableNames.entryBehindViews(session, wanted.identifier())
            : Optional.empty();
    if (existing.isPresent()) {
      Target target = Targets.targetOf(session, existing.get());
      return Optional.of(
          new Spark2ChangeCommand(new RowStatements(session, target).save(wanted, rowsOf(create))));
    }
    if (!HudiEntries.isHudi(wanted)
        || (create.mode() == SaveMode.Append
            && session.sessionState().catalog().tableExists(wanted.identifier()))) {
      return Optional.empty();
    }
    boolean ifAbsent = create.mode() == SaveMode.Ignore;
    if (create.query().isEmpty()) {
      return Optional.of(
          new Spark2CreateCommand(new TableRequest(session, wanted, null), ifAbsent));
    }
    WriteOptions.refuseDeltas(Scala.map(wanted.storage().properties()));
    return Optional.of(
        new FirstRows(session, wanted, rowsOf(create))
            .command(Spark2Action::new, request -> new Spark2CreateCommand(request, ifAbsent)));
  }

  private LogicalPlan rowsOf(CreateTable create) {
    return InsertedRows.withoutMetaColumns(Targets.settled(session, create.query().get()));
  }
}
