package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.spark.compat.Aggregates;
import io.hudisql.spark.compat.QueryPlans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** What all operators do with columns and plans. */
final class Shapes {
  /** 1 for a row that was gained, and -1 for one that was lost. */
  static final AttributeReference SIGN = Exprs.attribute("sign", DataTypes.IntegerType, false);

  private Shapes() {}

  /** Those of both lists, each once. */
  static List<Attribute> both(
      Collection<? extends Attribute> first, Collection<? extends Attribute> second) {
    Map<ExprId, Attribute> all = new LinkedHashMap<>();
    first.forEach(column -> all.putIfAbsent(column.exprId(), column));
    second.forEach(column -> all.putIfAbsent(column.exprId(), column));
    return new ArrayList<>(all.values());
  }

  static List<Attribute> among(List<Attribute> columns, Collection<Attribute> others) {
    return columns.stream()
        .filter(column -> Exprs.isAmong(column, others))
        .collect(Collectors.toList());
  }

  static boolean within(List<Attribute> columns, Collection<Attribute> others) {
    return among(columns, others).size() == columns.size();
  }

  /** In the order in which they are written, so that a query always gives the same plan. */
  static List<Attribute> readBy(Collection<? extends Expression> values) {
    List<Attribute> read = new ArrayList<>();
    for (Expression value : values) {
      value.foreach(
          Scala.procedure(
              part -> {
                if (part instanceof Attribute) {
                  read.add((Attribute) part);
                }
              }));
    }
    return both(read, Collections.emptyList());
  }

  static List<Attribute> attributes(List<? extends NamedExpression> columns) {
    return columns.stream().map(NamedExpression::toAttribute).collect(Collectors.toList());
  }

  /** The columns whose values read any of these. */
  static List<Attribute> reading(List<Attribute> read, List<? extends NamedExpression> columns) {
    return columns.stream()
        .filter(column -> !among(Exprs.references((Expression) column), read).isEmpty())
        .map(NamedExpression::toAttribute)
        .collect(Collectors.toList());
  }

  static int indexOf(Attribute column, List<Attribute> columns) {
    return IntStream.range(0, columns.size())
        .filter(place -> columns.get(place).exprId().equals(column.exprId()))
        .findFirst()
        .orElse(-1);
  }

  /** The value with these expressions in the place of those columns. */
  static Expression substituted(
      Expression value, List<Attribute> columns, List<? extends Expression> meanings) {
    return Exprs.rewrite(
        value,
        part -> {
          int place = part instanceof Attribute ? indexOf((Attribute) part, columns) : -1;
          return place < 0 ? part : meanings.get(place);
        });
  }

  static Expression valueOf(NamedExpression column) {
    return column instanceof Alias ? ((Alias) column).child() : (Expression) column;
  }

  static Expression nullLike(Expression value) {
    return Exprs.literal(null, value.dataType());
  }

  /** The plan's first columns under these attributes. */
  static LogicalPlan as(LogicalPlan plan, List<Attribute> columns) {
    List<Attribute> given = Plans.output(plan);
    List<NamedExpression> renamed = new ArrayList<>();
    for (Attribute column : columns) {
      Attribute value = given.get(renamed.size());
      renamed.add(
          value.exprId().equals(column.exprId()) ? value : Exprs.standingFor(value, column));
    }
    return Plans.project(renamed, plan);
  }

  static LogicalPlan union(List<LogicalPlan> parts) {
    return parts.size() == 1 ? parts.get(0) : QueryPlans.union(parts);
  }

  static LogicalPlan distinct(LogicalPlan plan) {
    // Without columns to group by, an aggregate would give a row even for none.
    return plan.output().isEmpty()
        ? Plans.first(plan)
        : Aggregates.of(Plans.output(plan), Plans.output(plan), plan);
  }

  static List<Attribute> withSign(List<Attribute> columns) {
    return both(columns, Collections.singleton(SIGN));
  }

  /** The signed rows that turn the earlier ones into the later ones. */
  static LogicalPlan difference(List<Attribute> columns, LogicalPlan later, LogicalPlan earlier) {
    return union(Arrays.asList(signed(columns, later, 1), signed(columns, earlier, -1)));
  }

  private static LogicalPlan signed(List<Attribute> columns, LogicalPlan rows, int sign) {
    List<NamedExpression> all = new ArrayList<>(columns);
    all.add(Exprs.standingFor(Exprs.integer(sign), SIGN));
    return Plans.project(all, rows);
  }

  /** Whether a table can store the type, and a join can compare it. */
  static boolean canBeKey(DataType type) {
    return isMadeOf(type, leaf -> true);
  }

  /** Whether values that are equal also have the same hash and text. */
  static boolean isExact(DataType type) {
    return isMadeOf(type, leaf -> !(leaf instanceof FloatType || leaf instanceof DoubleType));
  }

  private static boolean isMadeOf(DataType type, Predicate<DataType> allowed) {
    if (type instanceof StructType) {
      return !((StructType) type).isEmpty()
          && Arrays.stream(((StructType) type).fields())
              .allMatch(field -> isMadeOf(field.dataType(), allowed));
    }
    if (type instanceof ArrayType) {
      return isMadeOf(((ArrayType) type).elementType(), allowed);
    }
    boolean collated = type instanceof StringType && !type.equals(DataTypes.StringType);
    return StorableTypes.isScalar(type) && !collated && allowed.test(type);
  }
}
