package io.hudisql.spark2.syntax;

import io.hudisql.parser.DryRun;
import io.hudisql.parser.InsertHead;
import io.hudisql.parser.RowChangeStatement;
import io.hudisql.parser.SqlSyntaxException;
import io.hudisql.parser.Statement;
import io.hudisql.parser.StatementParser;
import io.hudisql.parser.TableCommand;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.DelegatingParser;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark2.catalog.StandIns;
import io.hudisql.spark2.catalog.TableNames;
import io.hudisql.spark2.compat.Spark2Parsing;
import io.hudisql.spark2.compat.Spark2Plans;
import io.hudisql.spark2.read.HudiRelations;
import io.hudisql.table.error.ErrorClass;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.command.DescribeColumnCommand;
import org.apache.spark.sql.internal.VariableSubstitution;
import scala.Function2;

/** Parses the statements that Spark 2.4 lacks, and hands all else to the next parser. */
public final class Spark2Parser extends DelegatingParser {
  private static final Pattern EXPLAIN =
      Pattern.compile("(?i)\\s*EXPLAIN\\s+(?:(EXTENDED|CODEGEN|COST|FORMATTED)\\s)?");

  private final SparkSession session;

  private Spark2Parser(SparkSession session, ParserInterface next) {
    super(next);
    this.session = session;
  }

  public static Function2<SparkSession, ParserInterface, ParserInterface> builder() {
    return builder(Spark2Parser::new);
  }

  @Override
  public LogicalPlan parsePlan(String written) throws ParseException {
    String sql = new VariableSubstitution(Sessions.conf(session)).substitute(written);
    try {
      Matcher explain = EXPLAIN.matcher(sql);
      if (explain.lookingAt()) {
        String mode = explain.group(1) == null ? "" : explain.group(1).toLowerCase(Locale.ROOT);
        Optional<LogicalPlan> ours =
            parseOurs(explain.group().replaceAll("[^\\n]", " ") + sql.substring(explain.end()));
        return ours.isPresent() ? Spark2Plans.explain(ours.get(), mode) : parseStandard(written);
      }
      Optional<LogicalPlan> ours = parseOurs(sql);
      return ours.isPresent() ? ours.get() : parseStandard(written);
    } catch (SqlSyntaxException malformed) {
      throw Spark2Parsing.syntaxError(
          sql, malformed.position().line(), malformed.position().column() - 1, malformed.problem());
    }
  }

  private Optional<LogicalPlan> parseOurs(String sql) throws ParseException {
    StatementFragments fragments = new StatementFragments(sql, this);
    Optional<Statement> change = StatementParser.parse(sql);
    if (change.isPresent()) {
      return Optional.of(new UnresolvedChange((RowChangeStatement) change.get(), fragments));
    }
    Optional<InsertHead> head = InsertHead.of(sql);
    if (head.flatMap(insert -> Spark2Parsing.tableName(insert.table()))
        .filter(name -> TableNames.isHudi(session, name))
        .isPresent()) {
      return Optional.of(new UnresolvedInsert(head.get(), parseStandard(head.get().plainSql())));
    }
    Optional<Statement> command = commandIn(sql);
    if (command.isPresent() && command.get() instanceof DryRun) {
      return Optional.of(fragments.dryRun(((DryRun) command.get()).statement()));
    }
    return command.map(later -> refuse(later, sql));
  }

  /** One of the commands that we add to later releases, unless Spark has a use for the text. */
  private Optional<Statement> commandIn(String sql) {
    try {
      return StatementParser.parseCommand(sql).filter(command -> !isSparks(sql));
    } catch (SqlSyntaxException malformed) {
      if (isSparks(sql)) {
        return Optional.empty();
      }
      throw malformed;
    }
  }

  /** Spark reads {@code DESCRIBE HISTORY t} as column t of a table called history. */
  private boolean isSparks(String sql) {
    try {
      LogicalPlan plan = next.parsePlan(sql);
      return !(plan instanceof DescribeColumnCommand)
          || session.catalog().tableExists(((DescribeColumnCommand) plan).table().quotedString());
    } catch (ParseException unknownThere) {
      return false;
    }
  }

  private LogicalPlan refuse(Statement command, String sql) {
    String name =
        command instanceof TableCommand
            ? ((TableCommand) command).kind().words()
            : sql.trim().split("\\W", -1)[0].toUpperCase(Locale.ROOT);
    return SparkErrors.whileAnalysing(
        () -> {
          throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
              name.isEmpty() ? "This statement" : name, "Nothing was changed");
        });
  }

  LogicalPlan parseStandard(String sql) throws ParseException {
    LogicalPlan plan;
    try {
      plan = next.parsePlan(sql);
    } catch (ParseException rejected) {
      LaterSyntax.refuse(sql, this::namesHudi);
      throw rejected;
    }
    Spark2Parsing.subjectsOf(plan).forEach(name -> StandIns.spareHudisReader(session, name));
    return withTables(plan);
  }

  private boolean namesHudi(String name) {
    try {
      return TableNames.isHudi(session, next.parseTableIdentifier(name));
    } catch (ParseException noName) {
      return false;
    }
  }

  /** Spark would refuse {@code hudi.`path`} before our rules run. */
  <T extends TreeNode<T>> T withTables(T parsed) {
    return Spark2Parsing.rewriteNames(
        parsed,
        named -> {
          if (HudiEntries.isPath(named.tableIdentifier())) {
            return HudiRelations.of(HudiRelations.atPath(session, named.tableIdentifier().table()));
          }
          StandIns.spareHudisReader(session, named.tableIdentifier());
          return named;
        });
  }

  @Override
  public TableIdentifier parseTableIdentifier(String sql) throws ParseException {
    // The DataFrame API comes here before Spark looks the table up.
    TableIdentifier name = next.parseTableIdentifier(sql);
    StandIns.spareHudisReader(session, name);
    return name;
  }
}
