package io.hudisql.spark.syntax;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.compat.UnresolvedNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A command whose table is given by a marker or by IDENTIFIER(...), and so is known only later. */
public final class UnnamedTableCommand extends UnresolvedNode {
  private final int table;
  private final BiFunction<List<String>, List<Expression>, LogicalPlan> builder;

  /**
   * @param table which of the arguments gives the table
   * @param builder takes the table's name and the arguments, with their markers bound
   */
  UnnamedTableCommand(
      List<Expression> arguments,
      int table,
      BiFunction<List<String>, List<Expression>, LogicalPlan> builder) {
    super(Collections.emptyList(), arguments);
    this.table = table;
    this.builder = builder;
  }

  /** The command on its table, once Spark has worked that out. */
  public Optional<LogicalPlan> named() {
    List<Expression> others = new ArrayList<>(arguments());
    // Otherwise Spark would look for a column of the table's name.
    Expression given = others.set(table, Exprs.TRUE);
    return nameIn(given).map(name -> builder.apply(name, others));
  }

  /** Spark turns IDENTIFIER(...) into a column's name. A value is a path. */
  static Optional<List<String>> nameIn(Expression given) {
    if (given instanceof UnresolvedAttribute) {
      return Optional.of(Scala.list(((UnresolvedAttribute) given).nameParts()));
    }
    return given instanceof Literal
        ? Optional.of(Arrays.asList("hudi", Constants.text(given, "a table's path")))
        : Optional.empty();
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new UnnamedTableCommand(arguments, table, builder);
  }
}
