package io.hudisql.spark.analysis;

import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.ddl.CreateTableCommand;
import io.hudisql.spark.ddl.WhenExists;
import java.util.Collections;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** {@code saveAsTable} that appends to or overwrites a table at a path, which has no entry yet. */
final class SaveAtLocation {
  private SaveAtLocation() {}

  /**
   * Registers the table and then writes; nothing if the path holds no table.
   *
   * @param write plans the write once the name exists
   */
  static Optional<LogicalPlan> command(
      SparkSession session, CatalogTable wanted, Supplier<LogicalPlan> write) {
    if (wanted.storage().locationUri().isEmpty()) {
      return Optional.empty();
    }
    TableRequest entry =
        CreateTableCommand.registration(session, wanted.identifier(), wanted.location());
    TableHandle table =
        SparkErrors.whileAnalysing(
            () ->
                HudiTables.handle(
                    session, entry.displayName(), entry.location(), Collections.emptyMap()));
    if (!SparkErrors.whileAnalysing(table::exists)) {
      return Optional.empty();
    }
    return Optional.of(
        TableAction.doing(
            "SAVE",
            entry.displayName(),
            spark -> {
              CreateTableCommand.checkOwner(entry, table);
              new CreateTableCommand(entry, WhenExists.FAIL, false).run(spark);
              Plans.collect(spark, write.get());
            }));
  }
}
