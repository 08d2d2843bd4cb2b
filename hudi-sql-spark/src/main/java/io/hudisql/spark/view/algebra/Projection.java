package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Computes columns. */
final class Projection extends Operator {
  private final List<NamedExpression> columns;
  private final List<Expression> values;

  Projection(List<? extends NamedExpression> columns, Operator input, List<Attribute> key) {
    super(Collections.singletonList(input), Shapes.attributes(columns), key);
    this.columns = new ArrayList<>(columns);
    this.values = columns.stream().map(Shapes::valueOf).collect(Collectors.toList());
  }

  /** These columns, and after them whichever of the input's key they lack. */
  static Projection keeping(List<? extends NamedExpression> given, Operator input) {
    List<NamedExpression> columns = new ArrayList<>(given);
    List<Attribute> key = new ArrayList<>();
    for (Attribute part : input.key) {
      NamedExpression column =
          given.stream()
              .filter(each -> Exprs.bare(Shapes.valueOf(each)).semanticEquals(part))
              .findFirst()
              .map(NamedExpression.class::cast)
              .orElse(null);
      if (column == null) {
        // Under an id of its own, since a query may read the same named query twice.
        column = Exprs.alias(part, part.name());
        columns.add(column);
      }
      key.add(column.toAttribute());
    }
    return new Projection(columns, input, key);
  }

  /** The value in terms of the input. */
  Expression beneath(Expression value) {
    return Shapes.substituted(value, output, values);
  }

  @Override
  LogicalPlan rows(Moment at, Wanted wanted) {
    return Plans.project(columns, input().rows(at, wanted.substituted(output, values)));
  }

  @Override
  LogicalPlan touched(Moment now, List<Attribute> needed) {
    List<NamedExpression> chosen =
        needed.stream()
            .map(column -> columns.get(Shapes.indexOf(column, output)))
            .collect(Collectors.toList());
    List<Attribute> read =
        Shapes.readBy(chosen.stream().map(Shapes::valueOf).collect(Collectors.toList()));
    return Plans.project(chosen, input().touched(now, read));
  }

  @Override
  LogicalPlan signed(Moment now) {
    List<NamedExpression> all = new ArrayList<>(columns);
    all.add(Shapes.SIGN);
    return Plans.project(all, input().signed(now));
  }

  @Override
  Optional<List<Attribute>> updated(Moment now) {
    return input().updated(now).map(read -> Shapes.reading(read, columns));
  }
}
