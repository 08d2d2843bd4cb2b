package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.AsOfTimestamp;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** Evaluates the constant expressions that commands take as arguments. */
public final class Constants {
  private Constants() {}

  /**
   * The value in Catalyst's form of that type.
   *
   * @param what the argument, for messages
   */
  public static Optional<Object> as(DataType type, Expression expression, String what) {
    // Spark 4 gives a variable its name as an alias.
    Expression plain =
        Exprs.rewrite(
            expression instanceof Alias ? ((Alias) expression).child() : expression,
            part ->
                part instanceof RuntimeReplaceable
                    ? ((RuntimeReplaceable) part).replacement()
                    : part);
    if (!plain.foldable()) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(what, expression.sql() + " is not a constant");
    }
    Object given = plain.eval(InternalRow.empty());
    if (given == null) {
      return Optional.empty();
    }
    DataType from = plain.dataType();
    boolean fits =
        from.sameType(type)
            || from instanceof StringType
            || (from instanceof IntegralType && !(type instanceof BooleanType))
            || (from instanceof AtomicType && type instanceof StringType)
            || (from instanceof NumericType && type instanceof DoubleType);
    try {
      if (fits) {
        return Optional.of(
            Exprs.cast(Exprs.literal(given, from), type, SQLConf.get().sessionLocalTimeZone(), true)
                .eval(InternalRow.empty()));
      }
    } catch (RuntimeException invalid) {
      throw notOfType(type, expression, what).causedBy(invalid);
    }
    throw notOfType(type, expression, what);
  }

  public static Object required(DataType type, Expression expression, String what) {
    return as(type, expression, what)
        .orElseThrow(() -> ErrorClass.HUDI_INVALID_ARGUMENT.with(what, "it cannot be NULL"));
  }

  public static String text(Expression expression, String what) {
    return required(DataTypes.StringType, expression, what).toString();
  }

  /** A LIMIT. */
  public static long count(Expression expression) {
    long count = (Long) required(DataTypes.LongType, expression, "LIMIT");
    if (count < 0) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with("LIMIT", count + " is negative");
    }
    return count;
  }

  /** Microseconds, by the rules and with the errors of Spark's TIMESTAMP AS OF. */
  public static long timestamp(Expression expression) {
    SQLConf conf = SQLConf.get();
    scala.Option<AsOfTimestamp> time =
        SparkCall.TIME_TRAVEL.call(
            Scala.option(expression), Scala.none(), conf, conf.sessionLocalTimeZone());
    return time.get().timestamp();
  }

  private static HudiSqlException notOfType(DataType type, Expression expression, String what) {
    return ErrorClass.HUDI_INVALID_ARGUMENT.with(
        what, expression.sql() + " is not of type " + type.sql());
  }
}
