package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Traces a value back to the constants that the statement spells out for it. */
final class ConstantValues {
  private final List<Object> found = new ArrayList<>();

  /** Leads into the value: a field's ordinal, or anything for an element or a map's value. */
  private final List<Integer> path;

  private ConstantValues(List<Integer> path) {
    this.path = path;
  }

  /**
   * All that one part of a value can be, but NULL; nothing if stored rows have a say in that.
   *
   * @param source where the value's columns come from, if not from the target
   */
  static Optional<List<Object>> of(Expression value, List<Integer> path, List<LogicalPlan> source) {
    ConstantValues values = new ConstantValues(path);
    return values.add(value, 0, source) ? Optional.of(values.found) : Optional.empty();
  }

  private boolean add(Expression written, int depth, List<LogicalPlan> inputs) {
    // A view casts each column to the type that it has.
    Expression value = Exprs.bare(written);
    if (value instanceof Attribute) {
      return addColumn((Attribute) value, depth, inputs);
    }
    if (value instanceof CreateNamedStruct && depth < path.size()) {
      return add(((CreateNamedStruct) value).valExprs().apply(path.get(depth)), depth + 1, inputs);
    }
    List<Expression> choices = choices(value);
    if (!choices.isEmpty()) {
      return choices.stream().allMatch(choice -> add(choice, depth, inputs));
    }
    Expression plain = Exprs.evaluable(value);
    if (!plain.foldable()) {
      return false;
    }
    try {
      addValue(plain.eval(InternalRow.empty()), value.dataType(), depth);
      return true;
    } catch (Exception knownOnlyWhenItRuns) {
      return false;
    }
  }

  /** The expressions of which this one gives one. */
  private static List<Expression> choices(Expression value) {
    if (value instanceof If) {
      return Scala.list(value.children()).subList(1, 3);
    }
    if (value instanceof CaseWhen) {
      List<Expression> results = new ArrayList<>();
      Scala.list(((CaseWhen) value).branches()).forEach(branch -> results.add(branch._2()));
      Scala.optional(((CaseWhen) value).elseValue()).ifPresent(results::add);
      return results;
    }
    return value instanceof Alias || value instanceof Coalesce
        ? Scala.list(value.children())
        : Collections.emptyList();
  }

  private boolean addColumn(Attribute column, int depth, List<LogicalPlan> inputs) {
    for (LogicalPlan plan : inputs) {
      List<Attribute> output = Plans.output(plan);
      for (int ordinal = 0; ordinal < output.size(); ordinal++) {
        if (output.get(ordinal).exprId().equals(column.exprId())) {
          return addOutput(plan, ordinal, depth);
        }
      }
    }
    return false;
  }

  private boolean addOutput(LogicalPlan plan, int ordinal, int depth) {
    Attribute column = plan.output().apply(ordinal);
    List<LogicalPlan> children = Scala.list(plan.children());
    if (plan instanceof Union) {
      return children.stream().allMatch(child -> addOutput(child, ordinal, depth));
    }
    // A DataFrame's local rows come from no line of SQL: they are data.
    if (plan instanceof LocalRelation && plan.origin().line().isDefined()) {
      for (InternalRow row : Scala.list(((LocalRelation) plan).data())) {
        addValue(row.get(ordinal, column.dataType()), column.dataType(), depth);
      }
      return true;
    }
    // VALUES with a function such as current_date().
    if (plan.nodeName().equals("ResolvedInlineTable")) {
      return Scala.stream((scala.collection.Seq<?>) plan.productElement(0))
          .map(row -> (Expression) ((scala.collection.Seq<?>) row).apply(ordinal))
          .allMatch(cell -> add(cell, depth, children));
    }
    Expression definition =
        Scala.stream(plan.expressions())
            .filter(
                each -> each instanceof Alias && ((Alias) each).exprId().equals(column.exprId()))
            .findAny()
            .orElse(column);
    return add(definition, depth, children);
  }

  private void addValue(@Nullable Object value, DataType type, int depth) {
    if (value == null) {
      return;
    }
    if (depth == path.size()) {
      found.add(value);
    } else if (type instanceof StructType) {
      DataType field = ((StructType) type).fields()[path.get(depth)].dataType();
      addValue(((InternalRow) value).get(path.get(depth), field), field, depth + 1);
    } else {
      boolean isMap = type instanceof MapType;
      ArrayData items = isMap ? ((MapData) value).valueArray() : (ArrayData) value;
      DataType item = isMap ? ((MapType) type).valueType() : ((ArrayType) type).elementType();
      for (int i = 0; i < items.numElements(); i++) {
        addValue(items.isNullAt(i) ? null : items.get(i, item), item, depth + 1);
      }
    }
  }
}
