package io.hudisql.spark.analysis;

import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.TableNames;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.ddl.CreateTableCommand;
import io.hudisql.spark.ddl.TableRequest;
import io.hudisql.spark.statement.InsertedRows;
import io.hudisql.spark.statement.Target;
import java.util.Optional;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.CreateTable;

/** CREATE TABLE, its AS SELECT form, and {@code saveAsTable}. */
final class CreateAnalysis implements StatementRule {
  private final SparkSession session;

  CreateAnalysis(SparkSession session) {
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
      Target target = StatementRule.targetOf(session, existing.get());
      return Optional.of(
          new ChangeCommand(new RowStatements(session, target).save(wanted, rowsOf(create))));
    }
    if (!HudiTables.isHudi(wanted)
        || (create.mode() == SaveMode.Append
            && session.sessionState().catalog().tableExists(wanted.identifier()))) {
      return Optional.empty();
    }
    boolean ifAbsent = create.mode() == SaveMode.Ignore;
    if (create.query().isEmpty()) {
      return Optional.of(new CreateTableCommand(new TableRequest(session, wanted, null), ifAbsent));
    }
    WriteOptions.refuseDeltas(Scala.map(wanted.storage().properties()));
    return Optional.of(
        new FirstRows(session, wanted, rowsOf(create))
            .command(request -> new CreateTableCommand(request, ifAbsent)));
  }

  private LogicalPlan rowsOf(CreateTable create) {
    return InsertedRows.withoutMetaColumns(StatementRule.settled(session, create.query().get()));
  }
}
