package io.hudisql.spark.syntax;

import io.hudisql.parser.Argument;
import io.hudisql.parser.Call;
import io.hudisql.parser.DryRun;
import io.hudisql.parser.EvolvingMerge;
import io.hudisql.parser.Explain;
import io.hudisql.parser.Fragment;
import io.hudisql.parser.NumberedTransaction;
import io.hudisql.parser.QualifiedName;
import io.hudisql.parser.ShowViews;
import io.hudisql.parser.Statement;
import io.hudisql.parser.TableCommand;
import io.hudisql.parser.TableCommand.Value;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.catalog.ExternalTableText;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.upkeep.CheckTable;
import io.hudisql.spark.view.ViewStatements;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.analysis.MultiAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** Turns one of our statements into an unresolved plan. Its fragments go to Spark's parser. */
final class CommandPlans {
  private final String sql;
  private final ParserInterface parser;
  private final Function<List<String>, Optional<LogicalPlan>> othersClaim;

  /**
   * @param othersClaim another parser's plan for the statement, should its table get this name
   */
  CommandPlans(
      String sql,
      ParserInterface parser,
      Function<List<String>, Optional<LogicalPlan>> othersClaim) {
    this.othersClaim = othersClaim;
    this.sql = sql;
    this.parser = parser;
  }

  static String procedureName(Call call) {
    List<String> name = call.procedure().parts();
    return name.get(name.size() - 1).toLowerCase(Locale.ROOT);
  }

  LogicalPlan plan(Statement statement) throws ParseException {
    if (statement instanceof Explain) {
      Explain explain = (Explain) statement;
      return Parsing.explain(plan(explain.statement()), explain.mode());
    }
    if (statement instanceof DryRun) {
      return new UnresolvedDryRun(rowChange(((DryRun) statement).statement(), "DRY RUN"));
    }
    if (statement instanceof NumberedTransaction) {
      NumberedTransaction once = (NumberedTransaction) statement;
      return new UnresolvedTransaction(
          rowChange(once.statement(), "TRANSACTION"),
          Arrays.asList(expression(once.id()), expression(once.version())));
    }
    if (statement instanceof EvolvingMerge) {
      EvolvingMerge merge = (EvolvingMerge) statement;
      return markTarget(parser.parsePlan(only(merge.head(), merge.tail())));
    }
    if (statement instanceof ShowViews) {
      ShowViews show = (ShowViews) statement;
      return ViewStatements.show(
          show.database().map(QualifiedName::parts).orElse(Collections.emptyList()),
          show.pattern().isPresent()
              ? Constants.text(expression(show.pattern().get()), "LIKE")
              : "*");
    }
    if (statement instanceof Call) {
      return call((Call) statement);
    }
    TableCommand command = (TableCommand) statement;
    return command.query().isPresent()
        ? copy(command.query().get(), onTable(command))
        : onTable(command);
  }

  private LogicalPlan copy(Fragment query, LogicalPlan files) throws ParseException {
    return new UnresolvedCopy(
        Plans.rewrite(
            parser.parsePlan(only(query)),
            node ->
                node instanceof UnresolvedRelation
                        && ((UnresolvedRelation) node)
                            .tableName()
                            .equals(TableCommand.FILES_IN_QUERY)
                    ? files
                    : node));
  }

  /** Nothing while it depends on a parameter. */
  Optional<List<String>> tableName(TableCommand command) throws ParseException {
    Fragment given = command.values().get(Value.TABLE);
    return given == null
        ? command.table().map(QualifiedName::parts)
        : UnnamedTableCommand.nameIn(expression(given));
  }

  private LogicalPlan rowChange(Fragment statement, String prefix) throws ParseException {
    // Checked before parsing, so that DRY RUN DRY RUN ... cannot nest.
    if (!statement.text().matches("(?is)(INSERT|UPDATE|DELETE|MERGE|COPY|WITH|FROM)\\b.*")) {
      throw error(statement, prefix + " takes an INSERT, UPDATE, DELETE, MERGE or COPY INTO");
    }
    return parser.parsePlan(only(statement));
  }

  private static LogicalPlan markTarget(LogicalPlan plan) {
    List<LogicalPlan> children = Scala.list(plan.children());
    LogicalPlan first = children.get(0);
    children.set(0, plan instanceof MergeIntoTable ? new EvolvingTarget(first) : markTarget(first));
    return plan.withNewChildren(Scala.seq(children));
  }

  private LogicalPlan call(Call call) throws ParseException {
    List<Optional<String>> names = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    for (Argument argument : call.arguments()) {
      names.add(argument.name());
      values.add(expression(argument.value()));
    }
    return new UnresolvedCall(procedureName(call), names, values);
  }

  private LogicalPlan onTable(TableCommand command) throws ParseException {
    List<Expression> arguments = new ArrayList<>();
    if (command.kind() == TableCommand.Kind.ADD_CONSTRAINT) {
      refuseMarkers(Objects.requireNonNull(command.values().get(Value.CONDITION)));
    }
    for (Fragment value : command.values().values()) {
      arguments.add(expression(value));
    }
    command.columns().forEach(column -> arguments.add(Parsing.column(column.parts())));
    for (Fragment file : command.files()) {
      arguments.add(expression(file));
    }
    for (Argument option : command.options()) {
      arguments.add(expression(option.value()));
    }
    Optional<List<String>> name = tableName(command);
    if (name.isPresent()) {
      return onTable(command, name.get(), arguments);
    }
    return new UnnamedTableCommand(
        arguments,
        new ArrayList<>(command.values().keySet()).indexOf(Value.TABLE),
        (known, bound) -> othersClaim.apply(known).orElseGet(() -> onTable(command, known, bound)));
  }

  private static LogicalPlan onTable(
      TableCommand command, List<String> name, List<Expression> arguments) {
    LogicalPlan table = Parsing.relation(name);
    switch (command.kind()) {
      case CHECK_TABLE:
        return CheckTable.of(name);
      case SHOW_CREATE_EXTERNAL_TABLE:
        return new TableAction(
            ExternalTableText.NAME + " " + String.join(".", name),
            ExternalTableText.RESULT,
            ExternalTableText.of(
                    name, command.name(), command.nameOutside().map(QualifiedName::parts))
                ::apply);
      case DROP_MATERIALIZED_VIEW:
        return ViewStatements.drop(name, command.has(TableCommand.Flag.IF_EXISTS));
      case ADD_CONSTRAINT:
        Fragment condition = Objects.requireNonNull(command.values().get(Value.CONDITION));
        return new AddConstraint(table, command.name(), condition.text());
      case DROP_CONSTRAINT:
        return new DropConstraint(table, command.name(), command.has(TableCommand.Flag.IF_EXISTS));
      default:
        return new UnresolvedTableCommand(command, table, arguments);
    }
  }

  private void refuseMarkers(Fragment condition) throws ParseException {
    if (expression(condition).containsPattern(TreePattern.PARAMETER())) {
      throw error(condition, "a constraint is stored as it is written, so it takes no parameters");
    }
  }

  private Expression expression(Fragment fragment) throws ParseException {
    Expression parsed = parser.parseExpression(only(fragment));
    // Spark takes a trailing word for an alias, which here would be a clause that is ignored.
    if (parsed instanceof Alias || parsed instanceof MultiAlias) {
      throw error(fragment, "this expression is followed by a word that does not belong to it");
    }
    return parsed;
  }

  /**
   * The statement with all else blanked out, so that Spark's lines, columns and positional
   * parameters are those of the whole text.
   */
  private String only(Fragment... fragments) {
    return Fragment.only(sql, fragments);
  }

  private ParseException error(Fragment place, String problem) {
    return Parsing.syntaxError(sql, place.start().line(), place.start().column() - 1, problem);
  }
}
