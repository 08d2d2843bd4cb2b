package io.hudisql.spark.analysis;

import io.hudisql.parser.QualifiedName;
import io.hudisql.parser.TableCommand;
import io.hudisql.parser.TableCommand.Flag;
import io.hudisql.parser.TableCommand.Kind;
import io.hudisql.parser.TableCommand.Value;
import io.hudisql.planner.command.CommandBody;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.compat.UnresolvedNode;
import io.hudisql.spark.ddl.ClusteringChange;
import io.hudisql.spark.ddl.CreateStatement;
import io.hudisql.spark.history.DryRunCommand;
import io.hudisql.spark.history.History;
import io.hudisql.spark.history.Undo;
import io.hudisql.spark.procedure.Procedures;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.TimeTravel;
import io.hudisql.spark.syntax.UnnamedTableCommand;
import io.hudisql.spark.syntax.UnresolvedCall;
import io.hudisql.spark.syntax.UnresolvedDescription;
import io.hudisql.spark.syntax.UnresolvedDryRun;
import io.hudisql.spark.syntax.UnresolvedTableCommand;
import io.hudisql.spark.syntax.UnresolvedTimeTravel;
import io.hudisql.spark.upkeep.Compactions;
import io.hudisql.spark.upkeep.IndexCommands;
import io.hudisql.spark.upkeep.IndexRequest;
import io.hudisql.spark.upkeep.Optimize;
import io.hudisql.spark.upkeep.Vacuum;
import io.hudisql.spark.view.RefreshCommand;
import io.hudisql.spark.view.ViewStatements;
import io.hudisql.table.error.ErrorClass;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The statements of history and upkeep, and time travel to an instant. */
final class CommandAnalysis implements StatementRule {
  private static final long COMPACTIONS_SHOWN = 20;

  private final SparkSession session;

  CommandAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof UnnamedTableCommand) {
      return ((UnnamedTableCommand) node).named();
    }
    if (!(node instanceof UnresolvedNode) || !((UnresolvedNode) node).isReady()) {
      return Optional.empty();
    }
    if (node instanceof UnresolvedCall) {
      UnresolvedCall call = (UnresolvedCall) node;
      return Optional.of(Procedures.call(call.procedure(), call.names(), call.values()));
    }
    LogicalPlan child = ((UnresolvedNode) node).child();
    if (node instanceof UnresolvedDryRun && child instanceof ChangeCommand) {
      return Optional.of(new DryRunCommand((ChangeCommand) child));
    }
    if (node instanceof UnresolvedDescription) {
      return Optional.of(rowsOf((UnresolvedDescription) node));
    }
    if (node instanceof UnresolvedTimeTravel) {
      return Optional.of(travel((UnresolvedTimeTravel) node));
    }
    return node instanceof UnresolvedTableCommand
        ? StatementRule.targetOf(child)
            .map(target -> onTable((UnresolvedTableCommand) node, target))
        : Optional.empty();
  }

  /** A command runs only at the top of a plan, so a subquery gets its rows at once. */
  private LogicalPlan rowsOf(UnresolvedDescription node) {
    HudiTable table =
        HudiTable.from(
            StatementRule.targetOf(node.child())
                .orElseThrow(() -> ErrorClass.HUDI_NOT_HUDI.with(node.kind().words()))
                .table());
    CommandBody body = describe(node.kind(), table, node.limit().map(Constants::count));
    List<Row> rows = SparkErrors.whileAnalysing(() -> body.run(session));
    return QueryPlans.of(session.createDataFrame(rows, columnsOf(node.kind())));
  }

  private static StructType columnsOf(Kind description) {
    return description == Kind.DESCRIBE_HISTORY ? History.COMMITS : History.DETAIL;
  }

  private static CommandBody describe(Kind kind, HudiTable table, Optional<Long> limit) {
    return session -> {
      History history = new History(table.handle(session).latest());
      return kind == Kind.DESCRIBE_HISTORY
          ? history.commits(limit.orElse(Long.MAX_VALUE))
          : history.detail();
    };
  }

  private static LogicalPlan travel(UnresolvedTimeTravel node) {
    LogicalPlan named = node.child();
    Optional<HudiTable> table =
        named instanceof SubqueryAlias
            ? HudiTable.of(((SubqueryAlias) named).child())
            : Optional.empty();
    return table
        .map(
            found ->
                named.withNewChildren(
                    Scala.seqOf(HudiTables.relation(TimeTravel.toTime(found, node.time())))))
        .orElseGet(node::unmarked);
  }

  private static LogicalPlan onTable(UnresolvedTableCommand node, Target target) {
    TableCommand command = node.command();
    HudiTable table = HudiTable.from(target.table());
    BiFunction<StructType, CommandBody, LogicalPlan> action =
        (result, body) ->
            new TableAction(command.kind().words() + " " + table.name(), result, body);
    StructType nothing = new StructType();
    Optional<Long> limit = node.value(Value.LIMIT).map(Constants::count);
    Optional<String> version =
        node.value(Value.VERSION).map(value -> Constants.text(value, "a version"));
    switch (command.kind()) {
      case DESCRIBE_HISTORY:
      case DESCRIBE_DETAIL:
        return action.apply(columnsOf(command.kind()), describe(command.kind(), table, limit));
      case RESTORE:
        return action.apply(
            Results.countColumns(),
            session ->
                Results.counts(
                    version.isPresent()
                        ? new Undo(session, table).restoreVersion(version.get())
                        : new Undo(session, table).restoreTime(node.value(Value.TIMESTAMP).get())));
      case REVERT_COMMIT:
        return action.apply(
            Results.countColumns(),
            session -> Results.counts(new Undo(session, table).revert(version.get())));
      case CLUSTER_BY:
        return ClusteringChange.command(
            table,
            command.columns().stream().map(QualifiedName::parts).collect(Collectors.toList()));
      case OPTIMIZE:
        return action.apply(
            Optimize.RESULT,
            new Optimize(target, node.value(Value.CONDITION).orElse(Exprs.TRUE), node.columns())
                ::run);
      case VACUUM:
        Optional<Double> hours =
            node.value(Value.HOURS)
                .map(value -> (Double) Constants.required(DataTypes.DoubleType, value, "RETAIN"));
        return command.has(Flag.DRY_RUN)
            ? action.apply(Vacuum.LISTING, session -> new Vacuum(session, target, hours).list())
            : action.apply(Vacuum.RESULT, session -> new Vacuum(session, target, hours).run());
      case SCHEDULE_COMPACTION:
        if (version.isPresent()) {
          throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
              "SCHEDULE COMPACTION", "the timeline gives a plan its instant, so leave out AT");
        }
        return action.apply(Compactions.RESULT, session -> compactions(session, table).schedule(1));
      case RUN_COMPACTION:
        return action.apply(
            Compactions.RESULT,
            session ->
                version.isPresent()
                    ? compactions(session, table).execute(Collections.singletonList(version.get()))
                    : compactions(session, table).run(Long.MAX_VALUE, 1));
      case SHOW_COMPACTION:
        return action.apply(
            Compactions.RESULT,
            session -> compactions(session, table).show(limit.orElse(COMPACTIONS_SHOWN)));
      case CREATE_INDEX:
        IndexRequest request = indexRequest(node, target);
        return action.apply(
            nothing,
            session ->
                new IndexCommands(session, target)
                    .create(request, command.has(Flag.IF_NOT_EXISTS)));
      case DROP_INDEX:
        return action.apply(
            nothing,
            session ->
                new IndexCommands(session, target)
                    .drop(command.name(), command.has(Flag.IF_EXISTS)));
      case REFRESH_INDEX:
        return action.apply(
            nothing, session -> new IndexCommands(session, target).refresh(command.name()));
      case SHOW_INDEXES:
        return action.apply(
            IndexCommands.LISTING, session -> new IndexCommands(session, target).show());
      case REFRESH_MATERIALIZED_VIEW:
        return new RefreshCommand(table, command.has(Flag.FULL), command.has(Flag.CASCADE));
      case SHOW_CREATE_MATERIALIZED_VIEW:
        ViewStatements.required(table, command.kind().words());
        return action.apply(
            new StructType().add("createtab_stmt", DataTypes.StringType, false),
            session -> Results.row(CreateStatement.of(session, table)));
      default:
        throw new IllegalStateException(command.kind() + " has a node of its own");
    }
  }

  private static Compactions compactions(SparkSession session, HudiTable table) {
    return new Compactions(session, table.handle(session));
  }

  private static IndexRequest indexRequest(UnresolvedTableCommand node, Target target) {
    Map<String, String> options = new LinkedHashMap<>();
    node.options().forEach((key, value) -> options.put(key, Constants.text(value, key)));
    TableCommand command = node.command();
    List<String> columns =
        command.columns().stream()
            .map(column -> String.join(".", column.parts()))
            .collect(Collectors.toList());
    return new IndexRequest(target.schema(), command.name(), command.indexType(), columns, options);
  }
}
