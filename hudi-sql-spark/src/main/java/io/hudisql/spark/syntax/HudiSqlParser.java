package io.hudisql.spark.syntax;

import io.hudisql.parser.OtherDialects;
import io.hudisql.parser.Position;
import io.hudisql.parser.SqlSyntaxException;
import io.hudisql.parser.Statement;
import io.hudisql.parser.StatementParser;
import io.hudisql.parser.StatementText;
import io.hudisql.parser.TableConstraints;
import io.hudisql.parser.TableLayout;
import io.hudisql.parser.ViewCreation;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.catalog.ExtensionOrder;
import io.hudisql.spark.catalog.HudiSqlCatalog;
import io.hudisql.spark.catalog.InsertIntoCatalog;
import io.hudisql.spark.compat.ParsedTable;
import io.hudisql.spark.compat.ParserNode;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.view.CreateViewCommand;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.internal.SQLConf;
import scala.Function2;
import scala.collection.immutable.Seq;

/** Parses the statements that Spark lacks, and hands all else to the next parser. */
public final class HudiSqlParser extends ParserNode {
  private static final Pattern TIME_TRAVEL =
      Pattern.compile("(?i)(version|timestamp|system_time)\\s+as\\s+of");

  private final SparkSession session;

  private final Ownership ownership;
  private final ParsedPlans parsedPlans;

  private HudiSqlParser(SparkSession session, ParserInterface next) {
    super(next);
    this.session = session;
    this.ownership = new Ownership(session);
    this.parsedPlans = new ParsedPlans(session);
  }

  public static Function2<SparkSession, ParserInterface, ParserInterface> builder() {
    return builder(
        (session, next) -> SparkAdapter.LINE.completed(new HudiSqlParser(session, next)));
  }

  @Override
  public void prepare() {
    HudiSqlCatalog.install(session);
  }

  @Override
  public LogicalPlan parsePlan(String written) throws ParseException {
    return parsePlan(written, next::parsePlan);
  }

  @Override
  public LogicalPlan parsePlan(String written, StandardParser standard) throws ParseException {
    if (!org.apache.commons.lang3.StringUtils.containsIgnoreCase(written, ReadNew.NAME)) {
      return parseOrAdvise(written, standard);
    }
    try {
      return parseOrAdvise(StatementText.withSourceAsQuery(written, ReadNew.NAME), standard);
    } catch (ParseException malformed) {
      // Its message shows the text, whose options may hold credentials.
      throw malformed.withCommand(
          StatementText.withoutStrings(Scala.optional(malformed.command()).orElse(written)));
    }
  }

  private LogicalPlan parseOrAdvise(String written, StandardParser standard) throws ParseException {
    try {
      return parse(written, standard);
    } catch (ParseException rejected) {
      String sql = Scala.optional(rejected.command()).orElse(written);
      throw OtherDialects.explain(
              sql,
              (Integer) Scala.optional(rejected.line()).orElse(0),
              (Integer) Scala.optional(rejected.startPosition()).orElse(0))
          .map(advice -> syntaxError(sql, advice))
          .orElse(rejected);
    }
  }

  private LogicalPlan parse(String written, StandardParser standard) throws ParseException {
    HudiSqlCatalog.install(session);
    String sql = Parsing.substituteVariables(written);
    String withQueries = StatementText.withDescribeAsQuery(sql);
    if (!withQueries.equals(sql)) {
      return parse(withQueries, standard);
    }
    Optional<Statement> ours;
    try {
      Optional<LogicalPlan> clone =
          CloneClause.parse(
              session,
              sql,
              plain -> parseSparks(plain, plain, standard),
              () -> parseElsewhere(written, standard).isPresent());
      if (clone.isPresent()) {
        return parsedPlans.rewrite(clone.get());
      }
      Optional<ViewCreation> view = ViewCreation.of(sql);
      if (view.isPresent()) {
        return createView(sql, view.get(), standard);
      }
      ours = StatementParser.parseCommand(sql);
    } catch (SqlSyntaxException malformed) {
      return parseElsewhere(written, standard).orElseThrow(() -> syntaxError(sql, malformed));
    }
    if (!ours.isPresent()) {
      return parsedPlans.rewrite(parseSparks(written, sql, standard));
    }
    try {
      CommandPlans plans =
          new CommandPlans(
              sql,
              this,
              name -> ownership.othersClaim(name, () -> parseElsewhere(written, standard)));
      Optional<LogicalPlan> others =
          ownership.isSurelyOurs(ours.get(), plans)
              ? Optional.empty()
              : parseElsewhere(written, standard);
      return others.isPresent() ? others.get() : plans.plan(ours.get());
    } catch (ParseException inFragment) {
      throw inFragment.withCommand(sql);
    }
  }

  private LogicalPlan createView(String sql, ViewCreation view, StandardParser standard)
      throws ParseException {
    try {
      LogicalPlan table = parseSparks(view.plainSql(), view.plainSql(), standard);
      return CreateViewCommand.mark(session, parsedPlans.rewrite(table), view.query());
    } catch (ParseException malformed) {
      throw malformed.withCommand(sql);
    }
  }

  private LogicalPlan parseSparks(String written, String sql, StandardParser standard)
      throws ParseException {
    try {
      return withOwnConstraints(sql, parseStandard(written, standard), standard);
    } catch (ParseException rejected) {
      return parseAgain(sql, rejected, standard);
    }
  }

  /** Reads what we add to Spark's own statements, once every other parser has refused the text. */
  private LogicalPlan parseAgain(String sql, ParseException rejected, StandardParser standard)
      throws ParseException {
    Optional<SQLConf> lazy = MixedValues.forSecondTry(rejected);
    if (lazy.isPresent()) {
      return Parsing.under(lazy.get(), () -> parseStandard(sql, standard));
    }
    Optional<TableLayout> layout;
    try {
      layout = TableLayout.of(sql);
    } catch (SqlSyntaxException malformed) {
      throw syntaxError(sql, malformed);
    }
    if (!layout.isPresent()) {
      return withConstraints(sql, standard).orElseThrow(() -> rejected);
    }
    String plain = layout.get().plainSql();
    Optional<LogicalPlan> laidOut;
    try {
      laidOut =
          LayoutClauses.clustered(
              session, parseSparks(plain, plain, standard), layout.get().clusterColumns());
    } catch (ParseException elsewhere) {
      throw elsewhere.withCommand(sql);
    }
    return laidOut.orElseThrow(() -> rejected);
  }

  /** Spark 4.1 reads constraints itself, and then refuses them in the session's catalog. */
  private LogicalPlan withOwnConstraints(String sql, LogicalPlan parsed, StandardParser standard)
      throws ParseException {
    LogicalPlan statement =
        parsed instanceof ExplainCommand ? ((ExplainCommand) parsed).logicalPlan() : parsed;
    return statement instanceof V2CreateTablePlan
            && ParsedTable.of(statement).filter(ParsedTable::hasConstraints).isPresent()
        ? withConstraints(sql, standard).orElse(parsed)
        : parsed;
  }

  /** Nothing unless the statement defines a Hudi table with constraints. */
  private Optional<LogicalPlan> withConstraints(String sql, StandardParser standard)
      throws ParseException {
    Optional<TableConstraints> constraints;
    try {
      constraints = TableConstraints.of(sql);
    } catch (SqlSyntaxException malformed) {
      throw syntaxError(sql, malformed);
    }
    if (!constraints.isPresent()) {
      return Optional.empty();
    }
    LogicalPlan plain;
    try {
      plain = parseStandard(constraints.get().plainSql(), standard);
    } catch (ParseException elsewhere) {
      throw elsewhere.withCommand(sql);
    }
    return SparkErrors.whileAnalysing(
        () -> ConstraintProperties.add(session, plain, constraints.get().clauses()));
  }

  private static ParseException syntaxError(String sql, SqlSyntaxException malformed) {
    Position place = malformed.position();
    return Parsing.syntaxError(sql, place.line(), place.column() - 1, malformed.problem());
  }

  /**
   * Hudi's own parser turns time travel, on any table, into a node that only its tables resolve.
   */
  private LogicalPlan parseStandard(String sql, StandardParser standard) throws ParseException {
    if (!ExtensionOrder.includes(session, "Hoodie") || !TIME_TRAVEL.matcher(sql).find()) {
      return standard.of(sql);
    }
    try {
      return Parsing.plainParser().parsePlan(sql);
    } catch (Exception anotherExtensions) {
      return standard.of(sql);
    }
  }

  private Optional<LogicalPlan> parseElsewhere(String sql, StandardParser standard) {
    try {
      return Optional.of(standard.of(sql))
          .filter(plan -> !ownership.isMisread(plan))
          .map(parsedPlans::rewrite);
    } catch (Exception | StackOverflowError unknownThere) {
      return Optional.empty();
    }
  }

  @Override
  public LogicalPlan parseQuery(String sql) throws ParseException {
    return parsedPlans.rewrite(next.parseQuery(StatementText.withDescribeAsQuery(sql)));
  }

  @Override
  public Expression parseExpression(String sql) throws ParseException {
    String withQueries = StatementText.withDescribeAsQuery(sql);
    Expression parsed = next.parseExpression(withQueries);
    return withQueries.contains(StatementText.DESCRIBE_FUNCTION)
        ? Exprs.rewrite(
            parsed,
            part ->
                part instanceof SubqueryExpression
                    ? ((SubqueryExpression) part)
                        .withNewPlan(parsedPlans.rewrite(((SubqueryExpression) part).plan()))
                    : part)
        : parsed;
  }

  @Override
  public Seq<String> parseMultipartIdentifier(String sql) throws ParseException {
    // The DataFrame API comes here before Spark looks the table up.
    HudiSqlCatalog.install(session);
    return Scala.seq(
        InsertIntoCatalog.redirect(session, Scala.list(next.parseMultipartIdentifier(sql))));
  }
}
