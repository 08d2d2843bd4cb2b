package io.hudisql.spark.format;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogRules;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.ddl.CreateTableCommand;
import io.hudisql.spark.ddl.WhenExists;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.JobNames;
import java.util.Collections;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** {@code toTable} creates a missing table without the stream's options, so without its key. */
final class BareTable {
  private BareTable() {}

  /** Creates it again with them, if it was never written and declares nothing but these columns. */
  static void define(SparkSession session, TableIdentifier name, JobOptions job, LogicalPlan rows) {
    CatalogTable entry = HudiEntries.entry(session, name);
    HudiTable table = ReplacedEntries.load(session, entry);
    TableDefinition stored = TableDefinition.from(table.tableSchema().definition());
    Map<String, String> wanted = job.definition(rows.schema());
    wanted.remove(JobNames.TABLE_NAME);
    StructType columns = table.tableSchema().columns();
    boolean bare =
        stored.createdHere()
            && table.snapshot().metaClient().getActiveTimeline().empty()
            && !stored.keyed()
            && !stored.mergeOnRead()
            && stored.settings().asMap().keySet().stream()
                .noneMatch(key -> key.startsWith(Declarations.CONSTRAINT))
            && columns.equals(CatalogRules.LINE.ofQuery(rows));
    if (!bare
        || TableProperties.normalize(wanted).entrySet().stream()
            .noneMatch(
                option ->
                    FixedProperties.conflictWithLayout(stored, option.getKey(), option.getValue())
                        .isPresent())) {
      return;
    }
    Map<String, String> properties = Scala.map(entry.properties());
    properties.keySet().removeIf(key -> key.equals("type") || CatalogEntries.isInternal(key));
    properties.putAll(wanted);
    ClusterColumns.property(table.tableSchema())
        .ifPresent(names -> properties.put(ClusterColumns.PROPERTY, names));
    CatalogTable description =
        CatalogTables.describe(
            name,
            "hudi",
            entry.tableType().equals(CatalogTableType.MANAGED())
                ? CatalogStorageFormat.empty()
                : CatalogTables.storage(entry.location(), Collections.emptyMap()),
            columns,
            stored.partitionedBy(),
            properties);
    TableRequest request =
        new TableRequest(
            session,
            CatalogTables.withComment(description, Scala.optional(entry.comment()).orElse(null)),
            null);
    request.newTable();
    session.sql("DROP TABLE " + name.quotedString() + " PURGE");
    new CreateTableCommand(request, WhenExists.FAIL, false).run(session);
  }
}
