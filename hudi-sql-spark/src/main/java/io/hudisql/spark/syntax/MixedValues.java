package io.hudisql.spark.syntax;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.DmlPlans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.analysis.Parameter;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import scala.collection.immutable.Seq;

/**
 * An INSERT's VALUES with text in some rows of a column and another type in others. Spark would
 * refuse them before the column's type is known, so a last row that it cannot resolve makes it
 * wait.
 */
public final class MixedValues {
  private static final Expression HOLD = UnresolvedAttribute.quoted("hudi-sql: types pending");

  private static final String MIXED_TYPES =
      "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE";

  private MixedValues() {}

  static LogicalPlan hold(LogicalPlan node) {
    Optional<UnresolvedInlineTable> values =
        valuesOf(node).filter(found -> !isHeld(found) && isMixed(found));
    if (!values.isPresent()) {
      return node;
    }
    List<List<Expression>> rows = rowsOf(values.get());
    rows.add(Collections.singletonList(HOLD));
    return withRows(node, values.get(), rows);
  }

  /**
   * The INSERT without that row; nothing if the node has none.
   *
   * @param typing gives what stands in place of the literal in a column
   */
  public static Optional<LogicalPlan> release(
      LogicalPlan node, Supplier<BiFunction<Expression, Integer, Expression>> typing) {
    return valuesOf(node)
        .filter(MixedValues::isHeld)
        .map(
            values -> {
              BiFunction<Expression, Integer, Expression> typed = typing.get();
              List<List<Expression>> rows = rowsOf(values);
              rows.remove(rows.size() - 1);
              for (List<Expression> row : rows) {
                for (int i = 0; i < row.size(); i++) {
                  if (row.get(i) instanceof Literal) {
                    row.set(i, typed.apply(row.get(i), i));
                  }
                }
              }
              return withRows(node, values, rows);
            });
  }

  private static Optional<UnresolvedInlineTable> valuesOf(LogicalPlan node) {
    return node instanceof InsertIntoStatement
            && node.children().head() instanceof UnresolvedInlineTable
        ? Optional.of((UnresolvedInlineTable) node.children().head())
        : Optional.empty();
  }

  private static boolean isHeld(UnresolvedInlineTable values) {
    return values.rows().last().contains(HOLD);
  }

  private static boolean isMixed(UnresolvedInlineTable values) {
    BitSet text = new BitSet();
    BitSet other = new BitSet();
    for (List<Expression> row : rowsOf(values)) {
      for (int i = 0; i < row.size(); i++) {
        Expression cell = row.get(i);
        boolean isText = cell instanceof Literal && cell.dataType() instanceof StringType;
        if (isText || cell instanceof Parameter) {
          text.set(i);
        }
        if (!isText && !(cell instanceof Literal && cell.dataType() instanceof NullType)) {
          other.set(i);
        }
      }
    }
    return values.rows().size() > 1 && text.intersects(other);
  }

  private static List<List<Expression>> rowsOf(UnresolvedInlineTable values) {
    List<List<Expression>> rows = new ArrayList<>();
    Scala.list(values.rows()).forEach(row -> rows.add(Scala.list(row)));
    return rows;
  }

  private static LogicalPlan withRows(
      LogicalPlan insert, UnresolvedInlineTable values, List<List<Expression>> rows) {
    List<Seq<Expression>> cells = new ArrayList<>();
    rows.forEach(row -> cells.add(Scala.seq(row)));
    return insert.withNewChildren(Scala.seqOf(DmlPlans.withRows(values, cells)));
  }

  /** Spark 4 evaluates VALUES as it parses them, unless it is told not to. */
  static Optional<SQLConf> forSecondTry(ParseException failure) {
    if (!MIXED_TYPES.equals(failure.getErrorClass())) {
      return Optional.empty();
    }
    SQLConf lazy = SQLConf.get().clone();
    lazy.setConfString("spark.sql.parser.eagerEvalOfUnresolvedInlineTable", "false");
    return Optional.of(lazy);
  }
}
