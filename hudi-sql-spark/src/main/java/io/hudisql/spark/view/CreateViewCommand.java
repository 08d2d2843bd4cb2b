package io.hudisql.spark.view;

import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.command.Explainable;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.Queries;
import io.hudisql.spark.command.BatchNumbers;
import io.hudisql.spark.command.LeafCommandNode;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.spark.compat.ParsedTable;
import io.hudisql.spark.ddl.CreateTableCommand;
import io.hudisql.spark.ddl.ViewDefinition;
import io.hudisql.spark.ddl.WhenExists;
import io.hudisql.spark.difference.SourceChanges;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.Intake;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.ingest.Source;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.view.algebra.Moment;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/**
 * CREATE MATERIALIZED VIEW. It is parsed as a CREATE TABLE with a mark, and runs as one whose query
 * is a {@link Source}, so that the sources' versions are committed with the first rows.
 */
public final class CreateViewCommand extends LeafCommandNode implements Explainable {
  /** The property of a parsed CREATE TABLE that holds the text of a view's query. */
  public static final String MARK = "hudi-sql.materialized";

  private final CatalogTable description;
  private final LogicalPlan query;
  private final String sql;
  private final WhenExists whenExists;
  private final String name;

  public CreateViewCommand(
      SparkSession session, CatalogTable marked, LogicalPlan query, WhenExists whenExists) {
    super(marked.identifier().unquotedString(), new StructType());
    sql = marked.properties().apply(MARK);
    CatalogTable unmarked = ParsedTable.unmarked(marked, MARK);
    TableRequest request = new TableRequest(session, unmarked, query);
    description = request.isByPath() ? unmarked : CatalogTables.withName(unmarked, request.name());
    name = request.displayName();
    this.query = query;
    this.whenExists = whenExists;
    Temporaries.refuseInAnalysed(name, query);
    check(request);
  }

  /** Makes a parsed CREATE TABLE, or EXPLAIN of one, stand for a view of this query. */
  public static LogicalPlan mark(SparkSession session, LogicalPlan parsed, String sql) {
    return ParsedTable.mark(session, parsed, MARK, sql)
        .orElseThrow(
            () ->
                SparkErrors.refusal(
                    ErrorClass.HUDI_INVALID_ARGUMENT.with(
                        "CREATE MATERIALIZED VIEW", "it needs a name in " + Catalogs.SESSION)));
  }

  private void check(TableRequest request) {
    MaterializedViews.checkSettings(name, request.settings().keySet());
    for (String column : request.columns().fieldNames()) {
      refuseIf(
          column.toLowerCase(Locale.ROOT).startsWith(MaterializedViews.BOOKKEEPING)
              || column.equalsIgnoreCase(TableSchema.DELETE_MARKER),
          "the name " + column + " is reserved. Give that column another");
    }
    refuseIf(
        !InputFile.withoutPassword(sql).equals(sql),
        "its query has a password in a path, and all who read the view can read its query");
  }

  private void refuseIf(boolean refused, String reason) {
    if (refused) {
      throw ErrorClass.HUDI_INVALID_VIEW.with(name, reason);
    }
  }

  @Override
  public List<LogicalPlan> queries(SparkSession session) {
    return Collections.singletonList(query);
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    BatchNumbers.refuse(session, name);
    ViewDefinition definition = ViewDefinition.of(session, sql);
    return definition.under(
        session,
        own -> {
          LogicalPlan whole = ViewQuery.analysed(own, name, sql);
          ViewQuery analysed =
              new ViewQuery(
                  own,
                  whole,
                  Plans.output(whole),
                  new TableRequest(own, description, query).partitionColumns());
          refuseIf(
              whenExists != WhenExists.SKIP
                  && analysed.sources().stream()
                      .anyMatch(source -> source.name().equalsIgnoreCase(name)),
              "its query reads the view itself");
          TableRequest request =
              new TableRequest(own, description, ReadNew.relation(new AllRows(own, analysed)))
                  .asView(definition.toJson());
          return Scala.list(new CreateTableCommand(request, whenExists, true).run(own));
        });
  }

  /** All the view's rows, at the latest versions of its sources. */
  private static final class AllRows implements Source {
    private final SparkSession session;
    private final ViewQuery query;

    AllRows(SparkSession session, ViewQuery query) {
      this.session = session;
      this.query = query;
    }

    @Override
    public StructType schema() {
      return query.stored().schema().asNullable();
    }

    @Override
    public Optional<LogicalPlan> take(Intake intake) throws IOException {
      FollowedSources sources = new FollowedSources(session, query, intake);
      Map<String, SourceChanges> latest = new HashMap<>();
      for (HudiTable source : query.sources()) {
        latest.put(
            source.location(), new SourceChanges(source.tableSchema(), sources.latest(source)));
      }
      sources.reach();
      LogicalPlan rows = query.rows(new Moment(session, new Queries(session), latest));
      return Optional.of(Plans.prepare(session, rows).analyzed());
    }
  }
}
