package io.hudisql.spark.analysis;

import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.TableNames;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.command.CreateTableCommand;
import io.hudisql.spark.command.TableRequest;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.statement.InsertedRows;
import io.hudisql.spark.statement.Inserts;
import io.hudisql.spark.statement.Target;
import java.util.Collections;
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
    LogicalPlan query =
        Scala.optional(create.query()).map(InsertedRows::withoutMetaColumns).orElse(null);
    if (query != null
        && create.mode() == SaveMode.Append
        && session.sessionState().catalog().tableExists(wanted.identifier())) {
      return TableNames.entryBehindViews(session, wanted.identifier())
          .map(existing -> append(existing, wanted, query));
    }
    return HudiTables.isHudi(wanted)
        ? Optional.of(
            new CreateTableCommand(
                new TableRequest(session, wanted, query), create.mode() == SaveMode.Ignore))
        : Optional.empty();
  }

  private LogicalPlan append(CatalogTable existing, CatalogTable wanted, LogicalPlan query) {
    Target target = StatementRule.targetOf(session, existing);
    new TableRequest(session, wanted, query).checkAgreesWith(target.schema().definition());
    return new ChangeCommand(
        Inserts.append(
            "INSERT",
            target,
            new InsertedRows(session, target)
                .align(query, Collections.emptyList(), true, Collections.emptyMap())));
  }
}
