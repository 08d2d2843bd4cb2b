package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Under schema evolution, gives a value the struct fields that its column has and it lacks. */
public final class MissingFields {
  private MissingFields() {}

  /** They are NULL. */
  public static Expression asNull(Expression value, DataType type) {
    return completed(value, type, null);
  }

  /** They keep what the column holds. No element of an array or map has a stored counterpart. */
  public static Expression keptFrom(Expression column, Expression value) {
    return completed(value, column.dataType(), column);
  }

  private static Expression completed(
      Expression value, DataType type, @Nullable Expression stored) {
    DataType given = value.dataType();
    if (given instanceof StructType && type instanceof StructType) {
      return struct(value, (StructType) type, stored);
    }
    if (given instanceof ArrayType && type instanceof ArrayType) {
      return elements(value, ((ArrayType) type).elementType());
    }
    if (given instanceof MapType && type instanceof MapType) {
      Expression values = Exprs.mapValues(value);
      Expression completed = elements(values, ((MapType) type).valueType());
      return completed.equals(values) ? value : Exprs.withValues(value, completed);
    }
    return value;
  }

  private static Expression struct(Expression value, StructType type, @Nullable Expression stored) {
    StructType given = (StructType) value.dataType();
    Map<String, Expression> fields = new LinkedHashMap<>();
    for (int i = 0; i < given.length(); i++) {
      fields.put(given.fields()[i].name(), Exprs.field(value, i));
    }
    // Spark refuses a struct that names a field twice.
    if (fields.size() < given.length()) {
      return value;
    }
    List<Expression> allNull = new ArrayList<>(Collections.singletonList(Exprs.isNull(value)));
    for (int i = 0; i < type.length(); i++) {
      StructField field = type.fields()[i];
      Expression kept = stored == null ? null : Exprs.field(stored, i);
      int place = FieldPath.indexOf(given, field.name());
      Expression part =
          place >= 0
              ? completed(Exprs.field(value, place), field.dataType(), kept)
              : kept == null ? Exprs.literal(null, field.dataType()) : kept;
      if (!part.equals(
          fields.put(place >= 0 ? given.fields()[place].name() : field.name(), part))) {
        allNull.add(Exprs.isNull(part));
      }
    }
    if (allNull.size() == 1) {
      return value;
    }
    List<Expression> parts = new ArrayList<>();
    fields.forEach((name, part) -> Collections.addAll(parts, Exprs.text(name), part));
    Expression struct = Exprs.namedStruct(parts);
    // A NULL struct stays NULL, unless it has a value to keep.
    return Exprs.ifElse(
        stored == null ? allNull.get(0) : Exprs.and(allNull),
        Exprs.literal(null, struct.dataType()),
        struct);
  }

  private static Expression elements(Expression array, DataType type) {
    ArrayType given = (ArrayType) array.dataType();
    NamedLambdaVariable element = Exprs.elementOf(given);
    Expression completed = asNull(element, type);
    return completed.equals(element) ? array : Exprs.forEach(array, element, completed);
  }

  /** A field of a value that this class has built is that field of what it was built from. */
  public static Expression seenThrough(Expression field) {
    return Exprs.rewrite(
        field,
        part -> {
          if (!(part instanceof GetStructField && ((GetStructField) part).child() instanceof If)) {
            return part;
          }
          If guarded = (If) ((GetStructField) part).child();
          boolean onlyKeepsNull =
              guarded.trueValue().equals(Exprs.literal(null, guarded.trueValue().dataType()))
                  && Exprs.conjuncts(guarded.predicate()).stream()
                      .allMatch(IsNull.class::isInstance);
          return onlyKeepsNull && guarded.falseValue() instanceof CreateNamedStruct
              ? seenThrough(
                  ((CreateNamedStruct) guarded.falseValue())
                      .valExprs()
                      .apply(((GetStructField) part).ordinal()))
              : part;
        });
  }
}
