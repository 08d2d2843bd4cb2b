package io.hudisql.spark.history;

import io.hudisql.core.commit.StoredPositions;
import io.hudisql.core.history.CarriedPositions;
import io.hudisql.core.history.Generations;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.ddl.ReplaceRowsCommand;
import io.hudisql.spark.ddl.Replacement;
import io.hudisql.spark.ddl.ShownProperties;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.write.RowCounts;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/** RESTORE to a version from before the key, partitioning or type changed: one more replacement. */
final class RestoreReplaced {
  private RestoreReplaced() {}

  static RowCounts run(SparkSession session, HudiTable table, Generations.Version version)
      throws IOException {
    CatalogTable entry =
        Replacement.requireManaged(table, "restore another key, partitioning or type");
    Snapshot then = version.snapshot();
    HudiTable earlier = new HudiTable(session, then, null);
    Map<String, String> properties = ShownProperties.definition(earlier);
    properties.keySet().removeIf(ReplaceRowsCommand::outlivesTable);
    TableRequest request =
        new TableRequest(
            session,
            CatalogTables.describe(
                entry.identifier(),
                "hudi",
                CatalogStorageFormat.empty(),
                earlier.tableSchema().columns(),
                then.definition().partitionedBy(),
                properties),
            null);
    Target source = new Target(HudiTables.relation(earlier));
    Map<String, String> positions = new StoredPositions(then).all();
    return new Replacement(session, table, request, ReplacedEntries.lasting(entry))
        .run(
            empty -> {
              if (!positions.isEmpty()) {
                CarriedPositions.copyLists(then, HudiTable.from(empty.table()).snapshot());
              }
              return new StatementRun(
                      session,
                      Inserts.asTheyAre(
                          Undo.RESTORE,
                          empty,
                          Plans.project(
                              source.columns(), source.scan(then, ScanScope.unrecorded()))),
                      new StatementMetrics())
                  .preparedBy(
                      transaction -> {
                        transaction.positions().replaceAll(positions);
                        transaction.note(Undo.RESTORED_VERSION, version.commit().requestedTime());
                        return true;
                      })
                  .commit();
            })
        .orElseThrow(
            () ->
                ErrorClass.HUDI_CONCURRENT_CHANGE.with(table.name(), "it was replaced meanwhile"));
  }
}
