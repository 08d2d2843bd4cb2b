package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MapFromArrays;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataType$;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/** Fits one value to one column, under {@code spark.sql.storeAssignmentPolicy}. */
final class StoredValues {
  private final String table;
  private final SQLConf conf;
  private final String policy;
  private final boolean byName;

  /**
   * @param byName whether a struct's fields are matched by name, or else by position
   */
  StoredValues(String table, SQLConf conf, boolean byName) {
    this.table = table;
    this.conf = conf;
    this.byName = byName;
    policy = policy(conf);
  }

  private static String policy(SQLConf conf) {
    String key = "spark.sql.storeAssignmentPolicy";
    String policy = conf.getConfString(key, "ANSI").toUpperCase(Locale.ROOT);
    if (!policy.matches("ANSI|LEGACY|STRICT")) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(key, policy, "use one of ANSI, LEGACY, STRICT");
    }
    return policy;
  }

  Expression fit(Expression value, StructField column, String path) {
    return Spark2CatalogRules.withLengthCheck(
        fit(value, column.dataType(), column.nullable(), path), column);
  }

  private Expression fit(Expression value, DataType to, boolean nullable, String path) {
    Expression converted = convert(value, to, path);
    return nullable || !converted.nullable()
        ? converted
        : new AssertNotNull(converted, Scala.seqOf(path));
  }

  private Expression convert(Expression value, DataType to, String path) {
    DataType from = value.dataType();
    if (DataType$.MODULE$.equalsIgnoreCompatibleNullability(from, to)) {
      return value;
    }
    if (from instanceof StructType && to instanceof StructType) {
      return fitStruct(value, (StructType) to, path);
    }
    if (from instanceof ArrayType && to instanceof ArrayType) {
      return fitArray(
          value,
          ((ArrayType) to).elementType(),
          ((ArrayType) to).containsNull(),
          path + ".element");
    }
    if (from instanceof MapType && to instanceof MapType) {
      MapType map = (MapType) to;
      return new MapFromArrays(
          fitArray(new MapKeys(value), map.keyType(), true, path + ".key"),
          fitArray(
              new MapValues(value), map.valueType(), map.valueContainsNull(), path + ".value"));
    }
    if (!allows(from, to)) {
      throw incompatible(path, "cannot safely cast " + from.sql() + " to " + to.sql());
    }
    return cast(value, to, conf);
  }

  static Expression cast(Expression value, DataType to, SQLConf conf) {
    return Exprs.cast(value, to, conf.sessionLocalTimeZone(), !policy(conf).equals("LEGACY"));
  }

  private boolean allows(DataType from, DataType to) {
    if (from instanceof NullType || policy.equals("LEGACY")) {
      return Cast.canCast(from, to);
    }
    if (policy.equals("STRICT")) {
      return from instanceof AtomicType
          && to instanceof AtomicType
          && Cast.canSafeCast((AtomicType) from, (AtomicType) to);
    }
    return (from instanceof NumericType && to instanceof NumericType)
        || (from instanceof AtomicType && to instanceof StringType)
        || (isTime(from) && isTime(to));
  }

  private static boolean isTime(DataType type) {
    return type instanceof DateType || type instanceof TimestampType;
  }

  private Expression fitStruct(Expression value, StructType to, String path) {
    List<String> given = Arrays.asList(((StructType) value.dataType()).fieldNames());
    if (given.size() != to.length()) {
      throw incompatible(
          path, "it has the fields " + Arrays.asList(to.fieldNames()) + ", and the value " + given);
    }
    Expression struct =
        struct(
            to,
            i -> {
              StructField field = to.fields()[i];
              int source =
                  !byName
                      ? i
                      : IntStream.range(0, given.size())
                          .filter(
                              each ->
                                  (Boolean) conf.resolver().apply(given.get(each), field.name()))
                          .findFirst()
                          .orElseThrow(
                              () -> incompatible(path, "the value has no field " + field.name()));
              return fit(Exprs.field(value, source), field, path + "." + field.name());
            });
    return value.nullable()
        ? Exprs.ifElse(Exprs.isNull(value), Exprs.literal(null, struct.dataType()), struct)
        : struct;
  }

  static Expression struct(StructType type, IntFunction<Expression> values) {
    List<Expression> parts = new ArrayList<>();
    for (int i = 0; i < type.length(); i++) {
      parts.add(Exprs.text(type.fields()[i].name()));
      parts.add(values.apply(i));
    }
    return Exprs.namedStruct(parts);
  }

  private Expression fitArray(Expression array, DataType to, boolean nullable, String path) {
    NamedLambdaVariable element = Exprs.elementOf((ArrayType) array.dataType());
    return Exprs.forEach(array, element, fit(element, to, nullable, path));
  }

  private RuntimeException incompatible(String path, String problem) {
    return Spark2ErrorTypes.mistake(
        "[INCOMPATIBLE_DATA_FOR_TABLE] Cannot write to `"
            + path
            + "` of "
            + table
            + ": "
            + problem);
  }
}
