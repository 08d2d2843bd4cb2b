package io.hudisql.spark.analysis;

import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.SaveAsTableGuard;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.command.CreateTableCommand;
import io.hudisql.spark.command.ReplaceRowsCommand;
import io.hudisql.spark.command.TableRequest;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.statement.InsertedRows;
import io.hudisql.spark.statement.Inserts;
import io.hudisql.spark.statement.Target;
import java.util.Collections;
import java.util.Optional;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.CreateTable;

/** CREATE TABLE, CTAS and {@code saveAsTable}. */
final class CreateAnalysis implements StatementRule {
  private final SparkSession session;

  CreateAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof CreateTable) || !node.childrenResolved()) {
      return Optional.empty();
    }
    CreateTable create = (CreateTable) node;
    CatalogTable wanted = create.tableDesc();
    LogicalPlan query =
        Scala.optional(create.query()).map(InsertedRows::withoutMetaColumns).orElse(null);
    SessionCatalog catalog = session.sessionState().catalog();
    TableIdentifier name = catalog.qualifyIdentifier(wanted.identifier());
    boolean overwrites =
        create.mode() == SaveMode.Overwrite && SaveAsTableGuard.restore(session, name, wanted);
    if (query != null
        && (overwrites || (create.mode() == SaveMode.Append && catalog.tableExists(name)))) {
      CatalogTable existing = HudiTables.entry(session, name);
      return HudiTables.isHudi(existing)
          ? Optional.of(save(existing, wanted, query, overwrites))
          : Optional.empty();
    }
    return HudiTables.isHudi(wanted)
        ? Optional.of(
            new CreateTableCommand(
                new TableRequest(session, wanted, query), create.mode() == SaveMode.Ignore))
        : Optional.empty();
  }

  private LogicalPlan save(
      CatalogTable existing, CatalogTable wanted, LogicalPlan query, boolean overwrites) {
    Target target = new Target(HudiTables.relation(session, existing));
    TableRequest request = new TableRequest(session, wanted, query);
    request.checkAgreesWith(target.schema().definition(), false);
    if (overwrites) {
      return new ReplaceRowsCommand(request, existing);
    }
    return new ChangeCommand(
        Inserts.append(
            "INSERT",
            target,
            new InsertedRows(session, target)
                .align(query, Collections.emptyList(), true, Collections.emptyMap())));
  }
}
