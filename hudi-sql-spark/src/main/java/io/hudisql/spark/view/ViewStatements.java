package io.hudisql.spark.view;

import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.ddl.EntryStatements;
import io.hudisql.spark.ddl.ViewDefinition;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.snapshot.CommitContents;
import java.io.IOException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.NoSuchDatabaseException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** DROP MATERIALIZED VIEW and SHOW MATERIALIZED VIEWS. */
public final class ViewStatements {
  private static final StructType LISTING =
      new StructType()
          .add("namespace", DataTypes.StringType, false)
          .add("name", DataTypes.StringType, false)
          .add("state", DataTypes.StringType, false)
          .add("commits_behind", DataTypes.LongType)
          .add("behind_since", DataTypes.TimestampType)
          .add("refreshed_at", DataTypes.TimestampType)
          .add("detail", DataTypes.StringType);

  private ViewStatements() {}

  /** The table, which must be a view for this statement. */
  public static HudiTable required(HudiTable table, String statement) {
    if (!MaterializedViews.isOne(table.tableSchema().definition())) {
      throw ErrorClass.HUDI_NOT_A_VIEW.with(statement, table.name());
    }
    return table;
  }

  public static LogicalPlan drop(List<String> name, boolean ifExists) {
    String statement = "DROP MATERIALIZED VIEW";
    String written = String.join(".", name);
    return TableAction.doing(
        statement,
        written,
        session -> {
          TableIdentifier identifier =
              TableLookup.inSessionCatalog(session, name)
                  .filter(found -> !HudiEntries.isPath(found))
                  .orElseThrow(() -> ErrorClass.HUDI_NOT_A_VIEW.with(statement, written));
          if (ifExists && !session.sessionState().catalog().tableExists(identifier)) {
            return;
          }
          CatalogTable entry = HudiEntries.entry(session, identifier);
          if (!CatalogEntries.isView(entry)) {
            throw ErrorClass.HUDI_NOT_A_VIEW.with(statement, written);
          }
          new EntryStatements(session, entry).drop(false);
        });
  }

  /**
   * The command that lists the views whose names fit the pattern.
   *
   * @param database the parts of its name; none for the current one
   */
  public static LogicalPlan show(List<String> database, String pattern) {
    return new TableAction(
        "SHOW MATERIALIZED VIEWS", LISTING, session -> list(session, database, pattern));
  }

  private static List<Row> list(SparkSession session, List<String> database, String pattern)
      throws IOException {
    SessionCatalog catalog = session.sessionState().catalog();
    List<String> name = new ArrayList<>(database);
    name.add(pattern);
    String within =
        Scala.optional(
                TableLookup.inSessionCatalog(session, name)
                    .orElseThrow(() -> ErrorClass.HUDI_NOT_HUDI.with("SHOW MATERIALIZED VIEWS"))
                    .database())
            .orElseGet(catalog::getCurrentDatabase);
    List<CatalogTable> entries;
    try {
      entries = Scala.list(catalog.getTablesByName(catalog.listTables(within, pattern, false)));
    } catch (NoSuchDatabaseException missing) {
      throw SparkErrors.unchecked(missing);
    }
    entries.removeIf(entry -> !CatalogEntries.isView(entry));
    entries.sort(Comparator.comparing(entry -> entry.identifier().table()));
    List<Row> rows = new ArrayList<>();
    for (CatalogTable entry : entries) {
      rows.add(stateOf(session, entry));
    }
    return rows;
  }

  /** One view's fault must not hide the others. */
  private static Row stateOf(SparkSession session, CatalogTable entry) throws IOException {
    @Nullable Object[] row = new Object[LISTING.length()];
    row[0] = entry.database();
    row[1] = entry.identifier().table();
    try {
      HudiTable view = required(ReplacedEntries.load(session, entry), "REFRESH");
      row[5] = lastRefresh(view.snapshot()).map(Timestamp::from).orElse(null);
      ViewQuery query =
          ViewDefinition.of(view.tableSchema().definition())
              .under(session, own -> ViewQuery.of(own, view));
      List<Backlog> backlogs = Refresh.backlogs(query, view.snapshot(), HudiTable::snapshot);
      backlogs.removeIf(backlog -> backlog.size() == 0 && !backlog.gap().isPresent());
      Optional<String> doubt = RefreshPlan.doubt(query, view.snapshot(), backlogs);
      long behind = backlogs.stream().mapToLong(Backlog::size).sum();
      row[2] = behind > 0 ? "behind" : doubt.isPresent() ? "unknown" : "current";
      row[3] = behind == 0 && doubt.isPresent() ? null : behind;
      row[4] =
          backlogs.stream()
              .map(Backlog::since)
              .filter(Optional::isPresent)
              .map(since -> Timestamp.from(since.get()))
              .min(Comparator.naturalOrder())
              .orElse(null);
      row[6] =
          doubt.orElse(
              behind == 0
                  ? null
                  : backlogs.stream().map(Backlog::toString).collect(Collectors.joining(", ")));
    } catch (Exception failure) {
      if (!(failure instanceof AnalysisException || HudiSqlException.within(failure).isPresent())) {
        throw failure;
      }
      row[2] = "broken";
      row[6] = failure.getMessage();
    }
    return RowFactory.create(row);
  }

  private static Optional<Instant> lastRefresh(Snapshot view) {
    Versions versions = new Versions(view);
    return versions
        .newestFirst()
        .filter(
            version ->
                String.valueOf(view.read(version).getMetadata(CommitContents.OPERATION))
                    .matches(RefreshPlan.NAME + "|.* AS SELECT"))
        .findFirst()
        .flatMap(version -> versions.momentOf(versions.completionOf(version)));
  }
}
