package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.spark.compat.Aggregates;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Makes several rows of each, as ROLLUP, CUBE and sliding windows do. */
final class Expansion extends Operator {
  /** For each row that it makes, a value for each column. */
  private final List<List<Expression>> variants;

  Expansion(List<List<Expression>> variants, List<Attribute> output, Operator input) {
    super(Collections.singletonList(input), output, Collections.emptyList());
    this.variants = variants;
  }

  /** Each variant's values for the chosen ones among its columns. */
  static List<List<Expression>> valuesOf(
      List<Attribute> chosen, List<Attribute> columns, List<List<Expression>> variants) {
    List<List<Expression>> values = new ArrayList<>();
    for (List<Expression> variant : variants) {
      values.add(
          chosen.stream()
              .map(column -> variant.get(Shapes.indexOf(column, columns)))
              .collect(Collectors.toList()));
    }
    return values;
  }

  static List<Attribute> readBy(List<List<Expression>> variants) {
    return Shapes.readBy(variants.stream().flatMap(List::stream).collect(Collectors.toList()));
  }

  static LogicalPlan expanded(
      List<List<Expression>> variants, List<Attribute> columns, LogicalPlan rows) {
    List<Attribute> own =
        columns.stream()
            .map(column -> Exprs.attribute(column.name(), column.dataType(), true))
            .collect(Collectors.toList());
    return Shapes.as(Aggregates.expanded(variants, own, rows), columns);
  }

  @Override
  LogicalPlan rows(Moment at, Wanted wanted) {
    return wanted.roughly(expanded(variants, output, input().rows(at, Wanted.ALL)));
  }

  @Override
  LogicalPlan touched(Moment now, List<Attribute> needed) {
    List<List<Expression>> values = valuesOf(needed, output, variants);
    return expanded(values, needed, input().touched(now, readBy(values)));
  }

  @Override
  LogicalPlan signed(Moment now) {
    List<List<Expression>> values = valuesOf(output, output, variants);
    values.forEach(variant -> variant.add(Shapes.SIGN));
    return expanded(values, Shapes.withSign(output), input().signed(now));
  }
}
