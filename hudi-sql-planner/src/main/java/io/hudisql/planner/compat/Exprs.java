package io.hudisql.planner.compat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.Encode;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.MapFromArrays;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Builds and takes apart Catalyst expressions. */
public final class Exprs {
  public static final Expression TRUE = Literal.TrueLiteral();
  public static final Expression FALSE = Literal.FalseLiteral();

  private Exprs() {}

  public static Expression literal(@Nullable Object value, DataType type) {
    return new Literal(value, type);
  }

  /** The literal for one of Java's own values. */
  public static Literal literal(Object value) {
    return Literal$.MODULE$.apply(value);
  }

  public static Expression integer(int value) {
    return literal(value, DataTypes.IntegerType);
  }

  public static Expression text(String value) {
    return literal(UTF8String.fromString(value), DataTypes.StringType);
  }

  public static AttributeReference attribute(String name, DataType type, boolean nullable) {
    return attribute(new StructField(name, type, nullable, Metadata.empty()));
  }

  public static List<AttributeReference> attributes(StructType columns) {
    return Arrays.stream(columns.fields()).map(Exprs::attribute).collect(Collectors.toList());
  }

  public static AttributeReference attribute(StructField field) {
    return new AttributeReference(
        field.name(),
        field.dataType(),
        field.nullable(),
        field.metadata(),
        NamedExpression$.MODULE$.newExprId(),
        Scala.emptySeq());
  }

  /** The value under the name and id of an attribute that a plan already reads. */
  public static Alias standingFor(Expression value, Attribute attribute) {
    return Constructors.LINE.alias(
        value,
        attribute.name(),
        attribute.exprId(),
        Scala.list(attribute.qualifier()),
        attribute.metadata());
  }

  public static Alias alias(Expression value, String name) {
    return Constructors.LINE.alias(
        value, name, NamedExpression$.MODULE$.newExprId(), Collections.emptyList(), null);
  }

  public static Expression cast(Expression value, DataType type, String timeZone, boolean strict) {
    return Constructors.LINE.cast(value, type, timeZone, strict);
  }

  public static Expression and(Expression... conditions) {
    return and(Arrays.asList(conditions));
  }

  public static Expression and(List<Expression> conditions) {
    return conditions.stream()
        .filter(condition -> !condition.equals(TRUE))
        .reduce(And::new)
        .orElse(TRUE);
  }

  public static Expression or(List<Expression> conditions) {
    return conditions.stream().reduce(Or::new).orElse(FALSE);
  }

  /** Whether the value is one of these, which are in Catalyst's types. */
  public static Expression in(Expression value, Collection<?> candidates) {
    return new InSet(value, Scala.<Object>seq(candidates).toSet());
  }

  public static Expression not(Expression condition) {
    return new Not(condition);
  }

  public static Expression isNull(Expression value) {
    return new IsNull(value);
  }

  public static Expression isNotNull(Expression value) {
    return new IsNotNull(value);
  }

  public static Expression equal(Expression left, Expression right) {
    return new EqualTo(left, right);
  }

  /** Equal, or both NULL. */
  public static Expression same(Expression left, Expression right) {
    return new EqualNullSafe(left, right);
  }

  public static Expression less(Expression left, Expression right) {
    return new LessThan(left, right);
  }

  public static Expression atMost(Expression left, Expression right) {
    return new LessThanOrEqual(left, right);
  }

  public static Expression greater(Expression left, Expression right) {
    return new GreaterThan(left, right);
  }

  public static Expression atLeast(Expression left, Expression right) {
    return new GreaterThanOrEqual(left, right);
  }

  public static Expression ifElse(Expression condition, Expression then, Expression otherwise) {
    return new If(condition, then, otherwise);
  }

  /** True where the condition is false or NULL. */
  public static Expression notTrue(Expression condition) {
    return new Not(new EqualNullSafe(condition, TRUE));
  }

  public static List<Expression> conjuncts(Expression condition) {
    List<Expression> conjuncts = new ArrayList<>();
    if (condition instanceof And) {
      conjuncts.addAll(conjuncts(((And) condition).left()));
      conjuncts.addAll(conjuncts(((And) condition).right()));
    } else if (!condition.equals(TRUE)) {
      conjuncts.add(condition);
    }
    return conjuncts;
  }

  /** The value of the first condition that holds. */
  public static Expression firstOf(
      List<Expression> conditions, List<Expression> values, Expression otherwise) {
    List<Tuple2<Expression, Expression>> branches = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      branches.add(new Tuple2<>(conditions.get(i), values.get(i)));
    }
    return branches.isEmpty()
        ? otherwise
        : new CaseWhen(Scala.seq(branches), Scala.option(otherwise));
  }

  /** One value that compares as the given ones do in turn. */
  public static Expression tuple(List<Expression> values) {
    return values.size() == 1 ? values.get(0) : struct(values);
  }

  public static Expression struct(List<? extends Expression> values) {
    List<Expression> fields = new ArrayList<>();
    for (Expression value : values) {
      fields.add(text("field" + fields.size()));
      fields.add(value);
    }
    return new CreateNamedStruct(Scala.seq(fields));
  }

  /** Compares as the value does in Java: text by its UTF-16 units, and -0.0 below 0.0. */
  public static Expression inJavaOrder(Expression value) {
    DataType type = value.dataType();
    if (type.equals(DataTypes.StringType)) {
      return new Encode(value, text("UTF-16BE"));
    }
    return type.equals(DataTypes.FloatType) || type.equals(DataTypes.DoubleType)
        ? tuple(Arrays.asList(value, cast(value, DataTypes.StringType, "UTC", false)))
        : value;
  }

  public static Expression field(Expression struct, int ordinal) {
    return new GetStructField(struct, ordinal, Scala.none());
  }

  /** Takes a field straight from the struct that is built around it. */
  public static Expression simplifyFields(Expression expression) {
    return rewrite(
        expression,
        part ->
            part instanceof GetStructField
                    && ((GetStructField) part).child() instanceof CreateNamedStruct
                ? ((CreateNamedStruct) ((GetStructField) part).child())
                    .valExprs()
                    .apply(((GetStructField) part).ordinal())
                : part);
  }

  public static Expression namedStruct(List<Expression> namesAndValues) {
    return new CreateNamedStruct(Scala.seq(namesAndValues));
  }

  public static Expression mapValues(Expression map) {
    return new MapValues(map);
  }

  public static Expression withValues(Expression map, Expression values) {
    return new MapFromArrays(new MapKeys(map), values);
  }

  /** Stands for each element in {@link #forEach}. */
  public static NamedLambdaVariable elementOf(ArrayType array) {
    return new NamedLambdaVariable(
        "element",
        array.elementType(),
        array.containsNull(),
        NamedExpression$.MODULE$.newExprId(),
        new AtomicReference<>());
  }

  public static Expression forEach(
      Expression array, NamedLambdaVariable element, Expression value) {
    return new ArrayTransform(array, new LambdaFunction(value, Scala.seqOf(element), false));
  }

  public static Expression concat(List<Expression> parts) {
    return new Concat(Scala.seq(parts));
  }

  public static Expression sumOrZero(Expression value) {
    return new Coalesce(
        Scala.seq(Arrays.asList(new Sum(value).toAggregateExpression(), literal(0L))));
  }

  public static Expression bound(int ordinal, DataType type, boolean nullable) {
    return new BoundReference(ordinal, type, nullable);
  }

  /** Rises by partition, and then by position. */
  public static Expression rowId() {
    return new MonotonicallyIncreasingID();
  }

  public static Expression fileName() {
    return new InputFileName();
  }

  public static Expression hash(List<Expression> values) {
    return new XxHash64(Scala.seq(values), 42);
  }

  public static SortOrder descending(Expression value) {
    return Constructors.LINE.order(value, Descending$.MODULE$);
  }

  public static List<SortOrder> ascending(List<Expression> values) {
    return values.stream()
        .map(
            value ->
                value instanceof SortOrder
                    ? (SortOrder) value
                    : Constructors.LINE.order(value, Ascending$.MODULE$))
        .collect(Collectors.toList());
  }

  public static Expression array(Expression element) {
    return new CreateArray(Scala.seqOf(element));
  }

  /** The values of a row's whole group that are not NULL, as an array in ascending order. */
  public static Expression collected(
      Expression value, List<Expression> groups, List<Expression> order) {
    return overGroup(new CollectList(value).toAggregateExpression(), groups, order);
  }

  /** The least value in a row's whole group, which is sorted in this order. */
  public static Expression least(
      Expression value, List<Expression> groups, List<Expression> order) {
    return overGroup(new Min(value).toAggregateExpression(), groups, order);
  }

  private static Expression overGroup(
      Expression aggregate, List<Expression> groups, List<Expression> order) {
    WindowFrame wholeGroup =
        new SpecifiedWindowFrame(
            RowFrame$.MODULE$, UnboundedPreceding$.MODULE$, UnboundedFollowing$.MODULE$);
    return new WindowExpression(
        aggregate,
        new WindowSpecDefinition(Scala.seq(groups), Scala.seq(ascending(order)), wholeGroup));
  }

  public static Expression rowNumber(List<Expression> groups, List<SortOrder> order) {
    RowNumber number = new RowNumber();
    return new WindowExpression(
        number, new WindowSpecDefinition(Scala.seq(groups), Scala.seq(order), number.frame()));
  }

  public static Expression rewrite(Expression expression, UnaryOperator<Expression> rule) {
    return expression.transformUp(Scala.rule(rule));
  }

  /**
   * Functions such as {@code nvl} only stand for others, which the optimizer puts in their place.
   */
  public static Expression evaluable(Expression expression) {
    return expression instanceof RuntimeReplaceable
        ? evaluable(Constructors.LINE.replacement((RuntimeReplaceable) expression))
        : expression.mapChildren(Scala.function(Exprs::evaluable));
  }

  public static boolean contains(Expression expression, Predicate<Expression> test) {
    return expression.find(Scala.function(test::test)).isDefined();
  }

  public static List<Attribute> references(Expression expression) {
    return Scala.list(expression.references().toSeq());
  }

  public static boolean isAmong(Attribute attribute, Collection<? extends Attribute> attributes) {
    return attributes.stream().anyMatch(other -> other.exprId().equals(attribute.exprId()));
  }

  /** Whether the expression reads only these attributes, and gives one value for the same input. */
  public static boolean isFunctionOf(
      Expression expression, Collection<? extends Attribute> attributes) {
    return expression.deterministic()
        && !SubqueryExpression.hasSubquery(expression)
        && !contains(expression, part -> part instanceof PythonUDF)
        && references(expression).stream().allMatch(attribute -> isAmong(attribute, attributes));
  }

  /** The expression without the casts and NULL checks around it that cannot change its value. */
  public static Expression bare(Expression expression) {

    if (expression instanceof Coalesce
        && expression.children().size() == 2
        && expression.children().apply(1) instanceof Raise) {
      return bare(expression.children().head());
    }
    return Constructors.LINE.unchangedInput(expression).map(Exprs::bare).orElse(expression);
  }

  public static Expression parse(SparkSession session, String sql) {
    try {
      return session.sessionState().sqlParser().parseExpression(sql);
    } catch (ParseException malformed) {
      throw SparkErrors.unchecked(malformed);
    }
  }
}
