package io.hudisql.spark.analysis;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.parser.TableCommand;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.ddl.MergeEvolution;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.spark.ingest.files.FileSource;
import io.hudisql.spark.ingest.files.WantedColumns;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.syntax.UnresolvedCopy;
import io.hudisql.spark.syntax.UnresolvedTableCommand;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** COPY INTO: an INSERT by name from new files, or from a query of them. */
final class CopyAnalysis implements StatementRule {
  private static final String NAME = TableCommand.Kind.COPY_INTO.words();

  private final SparkSession session;

  CopyAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof UnresolvedCopy) {
      return fromQuery(((UnresolvedCopy) node).child());
    }
    return Optional.of(node)
        .filter(UnresolvedTableCommand.class::isInstance)
        .map(UnresolvedTableCommand.class::cast)
        .filter(copy -> copy.command().kind() == TableCommand.Kind.COPY_INTO && copy.isReady())
        .map(copy -> SparkErrors.whileAnalysing(() -> fromFiles(copy)));
  }

  /** The statement; or if it has a query, the relation that this reads. */
  private LogicalPlan fromFiles(UnresolvedTableCommand node) throws IOException {
    Target stored =
        StatementRule.targetOf(node.child()).orElseThrow(() -> ErrorClass.HUDI_NOT_HUDI.with(NAME));
    MaterializedViews.refuse(stored.schema().definition(), NAME);
    Snapshot snapshot = HudiTable.from(stored.table()).snapshot();
    SourceOptions options = optionsOf(node);
    boolean hasQuery = node.command().query().isPresent();
    Optional<String> declared = hasQuery ? options.take("schema") : Optional.empty();
    FileSource files =
        new FileSource(session, node.command().name(), options, WantedColumns.of(session, stored));
    if (hasQuery) {
      files.readForQuery(snapshot, declared);
      return ReadNew.relation(files, stored);
    }
    Optional<Target> evolved =
        files.columnsToMerge(snapshot).map(columns -> evolved(stored, columns));
    evolved.ifPresent(target -> files.readInto(WantedColumns.of(session, target)));
    return insert(evolved.orElse(stored), ReadNew.relation(files));
  }

  private static SourceOptions optionsOf(UnresolvedTableCommand node) {
    SourceOptions options = new SourceOptions(NAME);
    options.add("path", Constants.text(node.value(TableCommand.Value.SOURCE).get(), NAME));
    node.value(TableCommand.Value.PATTERN)
        .ifPresent(glob -> options.add("pattern", Constants.text(glob, "PATTERN")));
    node.files().forEach(name -> options.files().add(Constants.text(name, "FILES")));
    node.options().forEach((key, value) -> options.add(key, Constants.text(value, key)));
    return options;
  }

  private Optional<LogicalPlan> fromQuery(LogicalPlan query) {
    LogicalPlan relation =
        Scala.optional(query.find(Scala.function(node -> ReadNew.destinationOf(node).isPresent())))
            .orElse(null);
    if (relation == null) {
      return Optional.empty();
    }
    Target stored = ReadNew.destinationOf(relation).get();
    FileSource files = (FileSource) ReadNew.sourceOf(relation).get();
    if (files.schema().isEmpty()) {
      // With no file to take columns from, the query can neither be checked nor give a row.
      List<Alias> nothing = new ArrayList<>();
      stored
          .columns()
          .forEach(
              column ->
                  nothing.add(Exprs.alias(Exprs.literal(null, column.dataType()), column.name())));
      return Optional.of(insert(stored, Plans.project(nothing, relation)));
    }
    if (!StatementRule.isReady(query)) {
      return Optional.empty();
    }
    Target target =
        files
            .columnsToMerge(query.schema(), stored.schema().columns())
            .map(columns -> evolved(stored, columns))
            .orElse(stored);
    return Optional.of(insert(target, files.fitted(query, WantedColumns.of(session, target))));
  }

  private Target evolved(Target stored, StructType columns) {
    return new Target(
        HudiTables.relation(
            MergeEvolution.withColumnsOf(session, HudiTable.from(stored.table()), columns)));
  }

  private LogicalPlan insert(Target target, LogicalPlan rows) {
    return new ChangeCommand(
        Inserts.append(
            NAME,
            target,
            new InsertedRows(session, target)
                .align(rows, Collections.emptyList(), true, Collections.emptyMap())));
  }
}
