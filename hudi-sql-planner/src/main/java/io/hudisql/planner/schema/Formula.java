package io.hudisql.planner.schema;

import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.FixedSettings;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.StoreAssignment;
import io.hudisql.table.definition.Feature;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A generated column's expression, read and evaluated under {@link FixedSettings}. Its arguments
 * are the columns that it reads, and then the value that a statement gives, or NULL.
 */
public final class Formula implements Computed.Body {
  private static final long serialVersionUID = 1L;
  private static final Pattern NAMED_DAY =
      Pattern.compile("(?i)(date|timestamp\\w*)\\s*['\"]\\s*(now|today|tomorrow|yesterday)");

  private final String table;
  private final StructField column;
  private final List<Integer> inputs = new ArrayList<>();
  private final Expression value;
  private final Expression agrees;
  private final Expression disagreement;

  private Formula(String table, StructType columns, StructField column) {
    this.table = table;
    this.column = column;
    List<AttributeReference> row = Exprs.attributes(columns);
    value =
        Exprs.rewrite(
            Exprs.evaluable(resolve(table, row, column, 0)),
            part -> part instanceof Attribute ? input(columns, (Attribute) part) : part);
    DataType type = column.dataType();
    Expression computed = Exprs.bound(0, type, true);
    Expression given = Exprs.bound(1, type, true);
    agrees =
        RowOrdering.isOrderable(type)
            ? Exprs.same(computed, given)
            : Exprs.same(asText(computed), asText(given));
    disagreement =
        Exprs.concat(
            Arrays.asList(
                Exprs.text("a row has "),
                asText(given),
                Exprs.text(" there, where that gives "),
                Exprs.ifElse(Exprs.isNull(computed), Exprs.text("NULL"), asText(computed))));
  }

  public static Formula of(String table, StructType columns, StructField column) {
    return FixedSettings.analysing(
        SparkSession.active(), () -> new Formula(table, columns, column));
  }

  /** The type of the column, and the name and type of each column or field that it reads. */
  static List<String> typesIn(String table, StructType columns, StructField column) {
    List<String> types = new ArrayList<>();
    types.add(column.dataType().catalogString());
    addTypesRead(
        FixedSettings.analysing(
            SparkSession.active(), () -> resolve(table, Exprs.attributes(columns), column, 0)),
        types);
    return types;
  }

  private static void addTypesRead(Expression part, List<String> types) {
    if (Exprs.contains(
        part, each -> !(each instanceof GetStructField || each instanceof Attribute))) {
      Scala.list(part.children()).forEach(child -> addTypesRead(child, types));
    } else {
      types.add(part.sql().toLowerCase(Locale.ROOT) + " " + part.dataType().catalogString());
    }
  }

  /** The value in the column's type, with each generated column that it reads spelled out. */
  private static Expression resolve(
      String table, List<AttributeReference> row, StructField column, int depth) {
    if (depth > row.size()) {
      throw ComputedColumns.invalid(table, column, "it depends on itself");
    }
    SparkSession session = SparkSession.active();
    String sql = column.metadata().getString(Feature.FORMULA);
    List<Alias> written =
        Collections.singletonList(Exprs.alias(Exprs.parse(session, sql), "value"));
    LogicalPlan analysed =
        Plans.prepare(session, Plans.project(written, Plans.empty(row))).analyzed();
    if (!(analysed instanceof Project)
        || analysed.children().head().children().nonEmpty()
        || !isOfTheRowAlone(analysed.expressions().head(), row)
        || NAMED_DAY.matcher(sql).find()) {
      throw ComputedColumns.invalid(
          table,
          column,
          "it must depend on the row alone, with no aggregate, subquery, clock, random value, variable or user-defined function");
    }
    Expression whole =
        Exprs.rewrite(
            analysed.expressions().head().children().head(),
            part -> {
              if (!(part instanceof Attribute)
                  || !((Attribute) part).metadata().contains(Feature.FORMULA)) {
                return part;
              }
              Attribute other = (Attribute) part;
              StructField field =
                  new StructField(other.name(), other.dataType(), true, other.metadata());
              return resolve(table, row, field, depth + 1);
            });
    AttributeReference place = Exprs.attribute(column).withNullability(true);
    return StoreAssignment.LINE
        .forInsert(
            table,
            Collections.singletonList(place),
            Collections.singletonList(new Assigned(place, whole)))
        .get(0);
  }

  private static boolean isOfTheRowAlone(Expression value, List<AttributeReference> row) {
    return Exprs.isFunctionOf(value, row)
        && !Exprs.contains(
            value,
            part ->
                isOfTheSession(part)
                    || part.nodeName()
                        .matches("Current.*|Now|LocalTimestamp|SparkVersion|ApplyFunction.*"));
  }

  /** Whether another session could give this part of an expression another meaning. */
  public static boolean isOfTheSession(Expression part) {
    return part instanceof UserDefinedExpression
        || part.nodeName().matches("VariableReference|SQLScalarFunction");
  }

  private Expression input(StructType columns, Attribute read) {
    Integer place = FieldPath.indexOf(columns, read.name());
    if (!inputs.contains(place)) {
      inputs.add(place);
    }
    return Exprs.bound(inputs.indexOf(place), read.dataType(), true);
  }

  private static Expression asText(Expression value) {
    return Exprs.cast(value, DataTypes.StringType, "UTC", false);
  }

  /** The places of the columns that it reads, none of which is generated. */
  public List<Integer> inputs() {
    return inputs;
  }

  @Override
  public @Nullable Object apply(InternalRow arguments) {
    Object result = FixedSettings.evaluate(value, arguments);
    if (!arguments.isNullAt(inputs.size())) {
      InternalRow pair =
          new GenericInternalRow(
              new Object[] {result, arguments.get(inputs.size(), column.dataType())});
      if (!(Boolean) agrees.eval(pair)) {
        throw ErrorClass.HUDI_COMPUTED_COLUMN_ASSIGNED.with(
            table, column.name(), this, disagreement.eval(pair));
      }
    }
    return result;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Formula && column.equals(((Formula) other).column);
  }

  @Override
  public int hashCode() {
    return column.name().hashCode();
  }

  @Override
  public String toString() {
    return ComputedColumns.clauseOf(column).get();
  }
}
