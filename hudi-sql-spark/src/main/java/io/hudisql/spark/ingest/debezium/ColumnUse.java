package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Raise;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.ingest.Source;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapFromArrays;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.util.CharVarcharCodegenUtils;

/** What a statement does with a source's columns, which are known by their indexes. */
final class ColumnUse {
  /** What storing a value puts around it. Storing the result again changes nothing. */
  private static final List<Class<?>> STORING =
      Arrays.asList(
          Attribute.class,
          Cast.class,
          CheckOverflowInTableInsert.class,
          Coalesce.class,
          Raise.class,
          Literal.class,
          ArrayTransform.class,
          LambdaFunction.class,
          NamedLambdaVariable.class,
          MapFromArrays.class,
          MapKeys.class,
          MapValues.class);

  private final RowStatement statement;
  private final Map<ExprId, Integer> copies = new HashMap<>();
  private final Map<ExprId, BitSet> inputs = new HashMap<>();
  private final Map<Long, LogicalPlan> namedQueries = new HashMap<>();
  private final Map<Integer, Integer> storedIn = new HashMap<>();
  private final BitSet tested = new BitSet();
  private final BitSet assigned = new BitSet();

  /** Whether the source is more than a choice of rows and columns, whose inputs can be told. */
  private boolean isOpaque;

  ColumnUse(RowStatement statement, Source source) {
    this.statement = statement;
    statement
        .source()
        .ifPresent(plan -> plan.foreachUp(Scala.procedure(node -> follow(node, source))));
    tested.or(inputsOf(statement.on()));
    statement.clauses().forEach(clause -> tested.or(inputsOf(clause.condition())));
    statement
        .clauses()
        .forEach(clause -> clause.values().forEach(value -> assigned.or(inputsOf(value))));
    statement.eventTime().forEach(time -> tested.or(inputsOf(time)));
    List<AttributeReference> columns = statement.target().columns();
    for (int column = 0; column < columns.size(); column++) {
      Set<Integer> given = new HashSet<>();
      for (Clause clause : statement.clauses()) {
        if (!clause.values().isEmpty()
            && !clause.values().get(column).semanticEquals(columns.get(column))) {
          given.add(copyIn(clause.values().get(column)).orElse(-1));
        }
      }
      if (given.size() == 1) {
        storedIn.putIfAbsent(given.iterator().next(), column);
      }
    }
  }

  private void follow(LogicalPlan node, Source source) {
    List<Attribute> output = Plans.output(node);
    isOpaque |=
        !node.children().isEmpty()
            && !(node instanceof Project
                || node instanceof Filter
                || node instanceof SubqueryAlias
                || node instanceof View);
    if (ReadNew.sourceOf(node).filter(source::equals).isPresent()) {
      for (int i = 0; i < output.size(); i++) {
        copies.put(output.get(i).exprId(), i);
        inputs.computeIfAbsent(output.get(i).exprId(), id -> new BitSet()).set(i);
      }
    } else if (node instanceof CTERelationDef) {
      namedQueries.put(((CTERelationDef) node).id(), node);
    } else if (node instanceof CTERelationRef) {
      Optional.ofNullable(namedQueries.get(((CTERelationRef) node).cteId()))
          .ifPresent(query -> passOn(query, output));
    } else if (node instanceof Union) {
      Scala.list(node.children()).forEach(child -> passOn(child, output));
    }
    for (Expression expression : Scala.list(node.expressions())) {
      if (expression instanceof Alias) {
        define(((Alias) expression).exprId(), ((Alias) expression).child());
      } else if (node instanceof Filter || node instanceof Join) {
        tested.or(inputsOf(expression));
      }
    }
  }

  private void passOn(LogicalPlan from, List<Attribute> output) {
    List<Attribute> given = Plans.output(from);
    for (int i = 0; i < output.size(); i++) {
      define(output.get(i).exprId(), given.get(i));
    }
  }

  private void define(ExprId id, Expression value) {
    BitSet read = inputsOf(value);
    inputs.computeIfAbsent(id, unused -> new BitSet()).or(read);
    copyIn(value).ifPresent(column -> copies.put(id, column));
  }

  private BitSet inputsOf(Expression value) {
    BitSet read = new BitSet();
    Exprs.references(value)
        .forEach(attribute -> read.or(inputs.getOrDefault(attribute.exprId(), new BitSet())));
    return read;
  }

  private Optional<Integer> copyIn(Expression value) {
    List<Attribute> read = Exprs.references(value);
    return read.size() == 1 && !Exprs.contains(value, part -> !onlyStores(part))
        ? Optional.ofNullable(copies.get(read.get(0).exprId()))
        : Optional.empty();
  }

  private static boolean onlyStores(Expression part) {
    return part instanceof StaticInvoke
        ? ((StaticInvoke) part).staticObject() == CharVarcharCodegenUtils.class
        : STORING.stream().anyMatch(type -> type.isInstance(part));
  }

  /** The index of the table's column that holds this one as it came. */
  Optional<Integer> storedIn(int column) {
    return Optional.ofNullable(storedIn.get(column));
  }

  /** Whether its value decides what happens to a row. */
  boolean isTested(int column) {
    return tested.get(column);
  }

  /** False only if nothing depends on its value. */
  boolean mayRead(int column) {
    return isOpaque || copies.isEmpty() || tested.get(column) || assigned.get(column);
  }

  /** Whether ON finds stored rows by it. */
  boolean isMatchedBy(int column) {
    return inputsOf(statement.on()).get(column);
  }

  /** Whether these columns are stored, and tell the table's rows apart. */
  boolean identifyRows(List<Integer> columns) {
    Set<Integer> stored = new HashSet<>();
    columns.forEach(column -> storedIn(column).ifPresent(stored::add));
    List<FieldPath> key = statement.target().schema().keys();
    return !columns.isEmpty()
        && stored.size() == columns.size()
        && (key.isEmpty()
            ? columns.stream().allMatch(this::isMatchedBy)
            : key.stream().allMatch(field -> stored.contains(field.column())));
  }
}
