package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.With;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.types.StructType;
import scala.Product;
import scala.Some;
import scala.Tuple2;
import scala.collection.Seq;

/** The pieces of Spark 2.4's parser that ours builds on. */
public final class Spark2Parsing {
  private Spark2Parsing() {}

  /**
   * The error that Spark would give for this place.
   *
   * @param position in the line, from 0
   */
  public static ParseException syntaxError(String sql, int line, int position, String problem) {
    Origin place = new Origin(Scala.<Object>option(line), Scala.<Object>option(position));
    return new ParseException(Scala.option(sql), "Syntax error: " + problem + ".", place, place);
  }

  /** Nothing for a name of more than two parts, which no table has. */
  public static Optional<TableIdentifier> tableName(List<String> parts) {
    return parts.size() > 2
        ? Optional.empty()
        : Optional.of(
            new TableIdentifier(
                parts.get(parts.size() - 1),
                Scala.option(parts.size() == 2 ? parts.get(0) : null)));
  }

  public static LogicalPlan relation(TableIdentifier name) {
    return new UnresolvedRelation(name);
  }

  public static LogicalPlan aliased(String alias, LogicalPlan plan) {
    return new SubqueryAlias(new AliasIdentifier(alias), plan);
  }

  public static Expression column(List<String> name) {
    return new UnresolvedAttribute(Scala.seq(name));
  }

  /**
   * None if Spark cannot parse the text, as with some of Hive's views. Such a view can still be
   * dropped.
   */
  public static List<TableIdentifier> namesInView(SparkSession session, String text) {
    List<TableIdentifier> names = new ArrayList<>();
    try {
      rewriteNames(
          new SparkSqlParser(session.sessionState().conf()).parsePlan(text),
          named -> {
            names.add(named.tableIdentifier());
            return named;
          });
    } catch (Exception reportedWhereItIsRead) {
      names.clear();
    }
    return names;
  }

  /** The tables that one of Spark's commands is about. */
  public static List<TableIdentifier> subjectsOf(LogicalPlan command) {
    return IntStream.range(0, command.productArity())
        .mapToObj(command::productElement)
        .filter(TableIdentifier.class::isInstance)
        .map(TableIdentifier.class::cast)
        .collect(Collectors.toList());
  }

  /** Puts a plan under the WITH clause that {@code statement} starts with, if it has one. */
  public static LogicalPlan underWithClause(LogicalPlan statement, LogicalPlan plan) {
    return statement instanceof With ? new With(plan, ((With) statement).cteRelations()) : plan;
  }

  /**
   * Applies the rule to each name of a table. Many are no node's child: an INSERT's target, and
   * those in subqueries, WITH clauses and the queries of commands.
   */
  @SuppressWarnings("unchecked") // A plan stays a plan, and an expression an expression.
  public static <T extends TreeNode<T>> T rewriteNames(
      T parsed, Function<UnresolvedRelation, LogicalPlan> rule) {
    return (T) rewritePart(parsed, rule);
  }

  private static Object rewritePart(Object part, Function<UnresolvedRelation, LogicalPlan> rule) {
    if (part instanceof UnresolvedRelation) {
      return rule.apply((UnresolvedRelation) part);
    }
    boolean isSequence = part instanceof Seq && !(part instanceof StructType);
    if (!(isSequence
        || part instanceof TreeNode
        || part instanceof Some
        || part instanceof Tuple2)) {
      return part;
    }
    Seq<?> parts = isSequence ? (Seq<?>) part : ((Product) part).productIterator().toList();
    List<?> before = Scala.list(parts);
    Object[] after = before.stream().map(inner -> rewritePart(inner, rule)).toArray();
    if (IntStream.range(0, after.length).allMatch(i -> after[i] == before.get(i))) {
      return part;
    }
    if (part instanceof TreeNode) {
      return ((TreeNode<?>) part).makeCopy(after);
    }
    return isSequence
        ? Scala.seq(Arrays.asList(after))
        : part instanceof Some ? Scala.option(after[0]) : new Tuple2<>(after[0], after[1]);
  }
}
