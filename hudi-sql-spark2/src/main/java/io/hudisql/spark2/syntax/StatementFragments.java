package io.hudisql.spark2.syntax;

import io.hudisql.parser.Fragment;
import io.hudisql.parser.QualifiedName;
import io.hudisql.parser.Relation;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark2.compat.Spark2Parsing;
import java.util.Optional;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.MultiAlias;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Hands the fragments of one statement to Spark's parser. */
final class StatementFragments {
  private final String sql;
  private final Spark2Parser parser;

  StatementFragments(String sql, Spark2Parser parser) {
    this.sql = sql;
    this.parser = parser;
  }

  Expression expression(Fragment fragment) throws ParseException {
    Expression parsed = parser.parseExpression(Fragment.only(sql, fragment));
    // Spark takes a trailing word for an alias, which here would be a clause that is ignored.
    if (parsed instanceof Alias || parsed instanceof MultiAlias) {
      throw error(fragment, "this expression is followed by a word that does not belong to it");
    }
    return parser.withTables(parsed);
  }

  /** A query that starts with the clause. */
  LogicalPlan withClause(Fragment clause) throws ParseException {
    return parser.parseStandard(Fragment.only(sql, clause) + " SELECT 1");
  }

  LogicalPlan relation(Relation relation) throws ParseException {
    LogicalPlan plan;
    if (relation instanceof Relation.Table) {
      plan =
          parser.withTables(Spark2Parsing.relation(tableName(((Relation.Table) relation).name())));
    } else {
      Fragment query = ((Relation.Subquery) relation).query();
      plan = parser.parseStandard(Fragment.only(sql, query));
      if (plan.find(
              Scala.function(
                  node ->
                      node instanceof Command
                          || node.nodeName().matches("InsertInto.*|CreateTable")))
          .isDefined()) {
        throw error(query, "expected a query");
      }
    }
    return relation.alias().isPresent()
        ? Spark2Parsing.aliased(relation.alias().get(), plan)
        : plan;
  }

  TableIdentifier tableName(QualifiedName name) throws ParseException {
    Optional<TableIdentifier> table = Spark2Parsing.tableName(name.parts());
    if (!table.isPresent()) {
      throw error(name.source(), "a table's name has at most two parts");
    }
    return table.get();
  }

  LogicalPlan dryRun(Fragment statement) throws ParseException {
    // Checked before parsing, so that DRY RUN DRY RUN ... cannot nest.
    if (!statement.text().matches("(?is)(INSERT|UPDATE|DELETE|MERGE|WITH)\\b.*")) {
      throw error(statement, "DRY RUN takes an INSERT, UPDATE, DELETE or MERGE");
    }
    return new Spark2DryRun(parser.parsePlan(Fragment.only(sql, statement)));
  }

  private ParseException error(Fragment place, String problem) {
    return Spark2Parsing.syntaxError(
        sql, place.start().line(), place.start().column() - 1, problem);
  }
}
