package io.hudisql.spark.analysis;

import io.hudisql.planner.analysis.FirstRows;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.catalog.SaveAsTableGuard;
import io.hudisql.spark.clone.CloneCommand;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.ddl.CreateTableCommand;
import io.hudisql.spark.ddl.DbtNode;
import io.hudisql.spark.ddl.ShownProperties;
import io.hudisql.spark.ddl.WhenExists;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.spark.syntax.CloneClause;
import io.hudisql.spark.syntax.LayoutClauses;
import io.hudisql.spark.view.CreateViewCommand;
import io.hudisql.table.definition.TableProperties;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.execution.datasources.CreateTable;
import org.jspecify.annotations.Nullable;

/** CREATE, REPLACE, their AS SELECT and LIKE forms, and {@code saveAsTable}. */
final class CreateAnalysis implements StatementRule {
  private final SparkSession session;

  CreateAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof CreateTableLikeCommand) {
      return like((CreateTableLikeCommand) node);
    }
    // Hudi's own extension, if it is listed too, has taken the statement before any rule of ours.
    if (node.nodeName().equals("CreateHoodieTableAsSelectCommand")) {
      return create(
          LayoutClauses.restored((CatalogTable) node.productElement(0)),
          (SaveMode) node.productElement(1),
          (LogicalPlan) node.productElement(2));
    }
    if (!(node instanceof CreateTable) || !node.childrenResolved()) {
      return Optional.empty();
    }
    CreateTable create = (CreateTable) node;
    return create(
        LayoutClauses.restored(create.tableDesc()),
        create.mode(),
        Scala.optional(create.query()).orElse(null));
  }

  private Optional<LogicalPlan> create(
      CatalogTable wanted, SaveMode mode, @Nullable LogicalPlan source) {
    LogicalPlan query = source == null ? null : InsertedRows.withoutMetaColumns(source);
    SessionCatalog catalog = session.sessionState().catalog();
    TableIdentifier name = catalog.qualifyIdentifier(wanted.identifier());
    boolean overwrites =
        mode == SaveMode.Overwrite && SaveAsTableGuard.restore(session, name, wanted);
    if (source != null && (overwrites || (mode == SaveMode.Append && catalog.tableExists(name)))) {
      CatalogTable existing = HudiEntries.entry(session, name);
      return HudiEntries.isHudi(existing)
          ? Optional.of(save(existing, wanted, source, overwrites))
          : Optional.empty();
    }
    if (!HudiEntries.isHudi(wanted)) {
      return Optional.empty();
    }
    Optional<CloneClause> clone = CloneClause.of(wanted);
    if (clone.isPresent() && query != null) {
      return Optional.of(
          new CloneCommand(
              CloneClause.unmarked(WhenExists.unmarked(wanted)),
              WhenExists.of(wanted, mode == SaveMode.Ignore),
              query,
              clone.get()));
    }
    if (query != null && wanted.properties().contains(CreateViewCommand.MARK)) {
      WhenExists whenExists = WhenExists.of(wanted, mode == SaveMode.Ignore);
      return Optional.of(
          new CreateViewCommand(session, WhenExists.unmarked(wanted), query, whenExists));
    }
    if (query != null
        && (mode == SaveMode.Append || mode == SaveMode.Overwrite)
        && !catalog.tableExists(name)) {
      Optional<LogicalPlan> registered =
          SaveAtLocation.command(session, wanted, () -> create(wanted, mode, source).get());
      if (registered.isPresent()) {
        return registered;
      }
    }

    DbtNode dbt = DbtNode.of(wanted);
    CatalogTable description =
        dbt.keyed(
            GeneratedClauses.declared(WhenExists.unmarked(wanted)),
            query == null ? wanted.schema() : query.schema());
    WhenExists whenExists = WhenExists.of(wanted, mode == SaveMode.Ignore);
    return Optional.of(
        query == null
            ? new CreateTableCommand(
                new TableRequest(session, description, null), whenExists, dbt == DbtNode.SEED)
            : new FirstRows(
                    session,
                    CatalogTables.withProperties(
                        description,
                        Scala.map(description.properties()),
                        HudiOperation.forNewTable(Scala.map(description.storage().properties()))),
                    query)
                .command(
                    TableAction::new,
                    request -> new CreateTableCommand(request, whenExists, replacesAll(mode))));
  }

  /** Whether the statement means that no earlier row at its location stays. */
  private boolean replacesAll(SaveMode mode) {
    return mode != SaveMode.Append
        && !(mode == SaveMode.Overwrite
            && Sessions.conf(session).partitionOverwriteMode().toString().equals("DYNAMIC"));
  }

  private LogicalPlan save(
      CatalogTable existing, CatalogTable wanted, LogicalPlan source, boolean overwrites) {
    LogicalPlan query = InsertedRows.withoutMetaColumns(source);
    if (overwrites) {
      return new SavedOverwrite(session, existing, wanted, query).command();
    }
    SaveAsTableGuard.checkIsSameTable(session, existing, wanted, "append");
    HudiTable table = ReplacedEntries.load(session, existing);
    Target target = new Target(Relations.named(session, table, table.entry().get()));
    Map<String, String> options = Scala.map(wanted.storage().properties());
    CatalogTable asked =
        CatalogTables.withProperties(
            wanted, Scala.map(wanted.properties()), HudiOperation.settingsAmong(options));
    new TableRequest(session, asked, query).checkAgreesWith(target.schema().definition());
    return new DataFrameWrite(session, target, options, source, true).append();
  }

  private Optional<LogicalPlan> like(CreateTableLikeCommand like) {
    SessionCatalog catalog = session.sessionState().catalog();
    TableIdentifier name = like.sourceTable();
    CatalogTable entry =
        HudiEntries.isPath(name) ? null : catalog.getTempViewOrPermanentTableMetadata(name);
    HudiTable model =
        entry == null
            ? HudiTables.atPath(session, name.table())
            : HudiEntries.isHudi(entry) ? ReplacedEntries.load(session, entry) : null;
    boolean storedAs = like.fileFormat().inputFormat().isDefined();
    String provider =
        Scala.optional(like.provider()).orElse(storedAs ? "hive" : model == null ? "" : "hudi");
    if (model == null && !HudiEntries.isHudi(provider)) {
      return Optional.empty();
    }
    Map<String, String> given = Scala.map(like.properties());
    Map<String, String> properties =
        model != null && HudiEntries.isHudi(provider)
            ? ShownProperties.forCopy(model)
            : new HashMap<>();
    Set<String> overridden = TableProperties.normalize(given).keySet();
    properties
        .keySet()
        .removeIf(key -> TableProperties.hudiKey(key).filter(overridden::contains).isPresent());
    properties.putAll(given);
    CatalogTable description =
        CatalogTables.describe(
            like.targetTable(),
            provider,
            like.fileFormat(),
            model != null
                ? model.tableSchema().shownColumns()
                : Objects.requireNonNull(entry).schema(),
            model != null
                ? model.tableSchema().definition().partitionedBy()
                : Scala.list(Objects.requireNonNull(entry).partitionColumnNames()),
            properties);
    return Optional.of(DdlPlans.create(description, like.ifNotExists()));
  }
}
