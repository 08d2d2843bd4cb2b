package io.hudisql.spark.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.ddl.CreateStatement;
import io.hudisql.spark.ddl.EntryStatements;
import io.hudisql.spark.ddl.PartitionStatements;
import io.hudisql.spark.ddl.ShownProperties;
import io.hudisql.spark.scan.DescribedTable;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.upkeep.Analyze;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.PartitionSpec;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedPartitionSpec;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.AddPartitions;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeColumn;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeTable;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.catalyst.plans.logical.DropPartitions;
import org.apache.spark.sql.catalyst.plans.logical.DropTable;
import org.apache.spark.sql.catalyst.plans.logical.LoadData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RecoverPartitions;
import org.apache.spark.sql.catalyst.plans.logical.RenamePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RenameTable;
import org.apache.spark.sql.catalyst.plans.logical.RepairTable;
import org.apache.spark.sql.catalyst.plans.logical.SetTableLocation;
import org.apache.spark.sql.catalyst.plans.logical.SetTableSerDeProperties;
import org.apache.spark.sql.catalyst.plans.logical.ShowColumns;
import org.apache.spark.sql.catalyst.plans.logical.ShowCreateTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowPartitions;
import org.apache.spark.sql.catalyst.plans.logical.ShowTableProperties;
import org.apache.spark.sql.catalyst.plans.logical.TruncatePartition;
import org.apache.spark.sql.catalyst.plans.logical.TruncateTable;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.command.DropTableCommand;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** The statements that drop, rename, empty and describe a table or its partitions. */
public final class TableAnalysis implements StatementRule {
  private final SparkSession session;

  TableAnalysis(SparkSession session) {
    this.session = session;
  }

  /** The Hudi table that one of Spark's DDL statements is about. */
  public static Optional<HudiTable> subjectOf(LogicalPlan statement) {
    return Scala.optional(statement.children().headOption())
        .filter(ResolvedTable.class::isInstance)
        .map(child -> ((ResolvedTable) child).table())
        .filter(HudiTable.class::isInstance)
        .map(HudiTable.class::cast)
        .map(
            table ->
                statement.nodeName().matches("(Show|Describe|Refresh|Analyze).*")
                    ? table
                    : table.writable());
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof DropTable && ((DropTable) node).child() instanceof ResolvedIdentifier) {
      return drop((DropTable) node, (ResolvedIdentifier) ((DropTable) node).child());
    }
    // Spark makes this of DROP TABLE under spark.sql.legacy.useV1Command.
    if (node instanceof DropTableCommand && !((DropTableCommand) node).isView()) {
      return drop(((DropTableCommand) node).tableName(), ((DropTableCommand) node).purge());
    }
    return node instanceof Command
        ? subjectOf(node)
            .flatMap(
                table ->
                    Stream.of(entry(node, table), partitions(node, table), show(node, table))
                        .filter(Objects::nonNull)
                        .findFirst())
        : Optional.empty();
  }

  private Optional<CatalogTable> hudiEntry(TableIdentifier name) {
    return Optional.of(name)
        .filter(session.sessionState().catalog()::tableExists)
        .map(found -> HudiEntries.entry(session, found))
        .filter(HudiEntries::isHudi);
  }

  private Optional<LogicalPlan> drop(DropTable drop, ResolvedIdentifier name) {
    Identifier table = name.identifier();
    if (!CatalogV2Util.isSessionCatalog(name.catalog()) || table.namespace().length != 1) {
      return Optional.empty();
    }
    TableIdentifier identifier = CatalogTables.name(table.namespace()[0], table.name());
    if (HudiEntries.isPath(identifier)) {
      throw needsName("DROP", table.name());
    }
    return drop(identifier, drop.purge());
  }

  private Optional<LogicalPlan> drop(TableIdentifier name, boolean purge) {
    return hudiEntry(name)
        .map(
            entry ->
                TableAction.doing(
                    "DROP TABLE",
                    HudiEntries.displayName(entry.identifier()),
                    spark -> new EntryStatements(spark, entry).drop(purge)));
  }

  private @Nullable LogicalPlan entry(LogicalPlan node, HudiTable table) {
    if (node instanceof RenameTable) {
      refuseIf(((RenameTable) node).isView(), "ALTER VIEW", table, "use ALTER TABLE");
      List<String> parts = Scala.list(((RenameTable) node).newName());
      boolean inCatalog = parts.size() == 3 && parts.get(0).equalsIgnoreCase(Catalogs.SESSION);
      refuseIf(
          parts.size() > 2 && !inCatalog,
          "RENAME to " + String.join(".", parts),
          table,
          "a table stays in its catalog");
      TableIdentifier target =
          CatalogTables.name(
              parts.size() > 1 ? parts.get(parts.size() - 2) : null, parts.get(parts.size() - 1));
      EntryStatements entry = named("RENAME", table);
      return TableAction.doing("RENAME", table.name(), spark -> entry.rename(target));
    }
    if (node instanceof SetTableLocation) {
      SetTableLocation move = (SetTableLocation) node;
      refuseIf(
          move.partitionSpec().isDefined(),
          "give a partition a LOCATION",
          table,
          "partitions are folders inside the table");
      EntryStatements entry = named("SET LOCATION", table);
      return TableAction.doing(
          "SET LOCATION", table.name(), spark -> entry.setLocation(move.location()));
    }
    if (node instanceof RepairTable || node instanceof RecoverPartitions) {
      refuseIf(
          node instanceof RepairTable && isOneSided((RepairTable) node),
          "only add or only drop partitions",
          table,
          "the catalog follows the table's files. Use SYNC PARTITIONS");
      EntryStatements entry = named("REPAIR", table);
      return TableAction.doing("REPAIR TABLE", table.name(), spark -> entry.repair());
    }
    if (node instanceof AnalyzeTable || node instanceof AnalyzeColumn) {
      return analyze(node, table);
    }
    refuseIf(node instanceof LoadData, "LOAD DATA", table, "use COPY INTO or INSERT");
    refuseIf(
        node instanceof SetTableSerDeProperties, "set a SerDe", table, "use SET TBLPROPERTIES");
    return null;
  }

  private LogicalPlan analyze(LogicalPlan node, HudiTable table) {
    Analyze analyze = new Analyze(session, table);
    if (node instanceof AnalyzeColumn) {
      return analyze.command(
          Scala.optional(((AnalyzeColumn) node).columnNames())
              .map(names -> Scala.list(names))
              .orElseGet(analyze::allColumns));
    }
    refuseIf(
        ((AnalyzeTable) node).partitionSpec().nonEmpty(),
        "ANALYZE a partition",
        table,
        "each commit keeps the sizes of partitions current. Analyze the table");
    // NOSCAN asks for the table's size, which its files always give.
    return ((AnalyzeTable) node).noScan()
        ? TableAction.doing("ANALYZE TABLE", table.name(), spark -> {})
        : analyze.command(Collections.emptyList());
  }

  /** Spark's plan is the same for ADD PARTITIONS as for no choice; only the text tells. */
  private static boolean isOneSided(RepairTable repair) {
    return !repair.enableAddPartitions()
        || Scala.optional(repair.origin().sqlText())
            .filter(sql -> sql.matches("(?is).*\\sADD\\s+PARTITIONS\\b.*"))
            .isPresent();
  }

  private @Nullable LogicalPlan partitions(LogicalPlan node, HudiTable table) {
    if (node instanceof TruncateTable) {
      return TableAction.doing(
          "TRUNCATE", table.name(), spark -> new PartitionStatements(spark, table).truncate());
    }
    if (node instanceof TruncatePartition) {
      Map<String, String> clause = clause(((TruncatePartition) node).partitionSpec(), table);
      return TableAction.doing(
          "TRUNCATE",
          table.name(),
          spark -> new PartitionStatements(spark, table).truncate(clause));
    }
    if (node instanceof AddPartitions) {
      AddPartitions add = (AddPartitions) node;
      List<Map<String, String>> clauses = clauses(add.parts(), table);
      return TableAction.doing(
          "ADD PARTITION",
          table.name(),
          spark -> new PartitionStatements(spark, table).add(clauses, add.ifNotExists()));
    }
    if (node instanceof DropPartitions) {
      DropPartitions drop = (DropPartitions) node;
      refuseIf(
          drop.purge(),
          "PURGE a partition",
          table,
          "earlier versions still read its files. Drop it, then run VACUUM");
      List<Map<String, String>> clauses = clauses(drop.parts(), table);
      return TableAction.doing(
          "DROP PARTITION",
          table.name(),
          spark -> new PartitionStatements(spark, table).drop(clauses, drop.ifExists()));
    }
    if (node instanceof ShowPartitions) {
      Map<String, String> clause =
          Scala.optional(((ShowPartitions) node).pattern())
              .map(spec -> clause(spec, table))
              .orElse(Collections.emptyMap());
      return TableAction.showing(
          node, table.name(), spark -> new PartitionStatements(spark, table).show(clause));
    }
    refuseIf(
        node instanceof RenamePartitions,
        "rename a partition",
        table,
        "UPDATE its partition columns, and the rows move");
    return null;
  }

  private static List<Map<String, String>> clauses(Seq<PartitionSpec> specs, HudiTable table) {
    return Scala.stream(specs).map(spec -> clause(spec, table)).collect(Collectors.toList());
  }

  private static Map<String, String> clause(PartitionSpec spec, HudiTable table) {
    UnresolvedPartitionSpec written = (UnresolvedPartitionSpec) spec;
    refuseIf(
        written.location().isDefined(),
        "give a partition a LOCATION",
        table,
        "partitions are folders inside the table");
    return Scala.map(written.spec());
  }

  private static @Nullable LogicalPlan show(LogicalPlan node, HudiTable table) {
    if (node instanceof DescribeRelation && !table.tableSchema().hiddenPartitions().isEmpty()) {
      return node.mapChildren(
          Scala.function(
              named -> DdlPlans.withTable((ResolvedTable) named, new DescribedTable(table))));
    }
    if (node instanceof ShowCreateTable) {
      refuseIf(
          ((ShowCreateTable) node).asSerde(),
          "SHOW CREATE TABLE AS SERDE",
          table,
          "leave out AS SERDE");
      return TableAction.showing(
          node,
          table.name(),
          spark -> Collections.singletonList(RowFactory.create(CreateStatement.of(spark, table))));
    }
    if (node instanceof ShowColumns) {
      Scala.optional(((ShowColumns) node).namespace())
          .ifPresent(
              database ->
                  refuseIf(
                      !table
                          .entry()
                          .filter(entry -> entry.database().equalsIgnoreCase(database.last()))
                          .isPresent(),
                      "SHOW COLUMNS IN " + database.mkString("."),
                      table,
                      "it is not in that database"));
      return TableAction.showing(
          node,
          table.name(),
          spark ->
              Arrays.stream(table.tableSchema().shownColumns().fieldNames())
                  .map(RowFactory::create)
                  .collect(Collectors.toList()));
    }
    if (node instanceof ShowTableProperties) {
      Optional<String> key = Scala.optional(((ShowTableProperties) node).propertyKey());
      return TableAction.showing(
          node,
          table.name(),
          spark -> {
            Map<String, String> shown =
                key.isPresent()
                    ? Collections.singletonMap(
                        key.get(),
                        ShownProperties.find(spark, table, key.get())
                            .orElse(
                                "Table " + table.name() + " does not have property: " + key.get()))
                    : ShownProperties.of(spark, table);
            return shown.entrySet().stream()
                .map(
                    property ->
                        node.output().size() == 1
                            ? RowFactory.create(property.getValue())
                            : RowFactory.create(property.getKey(), property.getValue()))
                .collect(Collectors.toList());
          });
    }
    return null;
  }

  private EntryStatements named(String statement, HudiTable table) {
    return new EntryStatements(
        session, table.entry().orElseThrow(() -> needsName(statement, table.name())));
  }

  private static HudiSqlException needsName(String statement, String path) {
    return ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
        statement, path, "that changes a catalog's entry, and a path has none. Name the table");
  }

  private static void refuseIf(boolean refused, String statement, HudiTable table, String remedy) {
    if (refused) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(statement, table.name(), remedy);
    }
  }
}
