package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * A cast that fails where Spark 2.4's gives NULL or wraps around, as later releases' ANSI cast
 * does.
 */
public final class CheckedCast extends UnaryExpression implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Expression child;
  private final DataType type;
  private final String timeZone;
  private transient @Nullable Cast cast;

  public CheckedCast(Expression child, DataType type, String timeZone) {
    this.child = child;
    this.type = type;
    this.timeZone = timeZone;
  }

  @Override
  public Object nullSafeEval(Object value) {
    if (cast == null) {
      cast = new Cast(new BoundReference(0, child.dataType(), false), type, Scala.option(timeZone));
    }
    Object result = cast.eval(new GenericInternalRow(new Object[] {value}));
    if (result != null
        && (!(type instanceof IntegralType) || isKept(value, ((Number) result).longValue()))) {
      return result;
    }
    String problem =
        "The value "
            + Exprs.literal(value, child.dataType()).sql()
            + " cannot be cast to "
            + type.sql();
    throw child.dataType() instanceof NumericType
        ? new ArithmeticException("[CAST_OVERFLOW] " + problem + " due to an overflow.")
        : new IllegalArgumentException(
            "[CAST_INVALID_INPUT] " + problem + " because it is malformed.");
  }

  /** A number may lose its fraction, but not text. */
  private static boolean isKept(Object value, long result) {
    if (value instanceof Double || value instanceof Float) {
      return Math.abs(((Number) value).doubleValue() - result) < 1;
    }
    if (value instanceof Decimal) {
      return ((Decimal) value).toJavaBigInteger().equals(BigInteger.valueOf(result));
    }
    return value instanceof Number
        ? ((Number) value).longValue() == result
        : !value.toString().contains(".");
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    String self = context.addReferenceObj("cast", this, CheckedCast.class.getName());
    String from = CodeGenerator.boxedType(child.dataType());
    return defineCodeGen(
        context,
        code,
        Scala.function(
            value ->
                String.format(
                    "(%s) %s.nullSafeEval((%s) (%s))",
                    CodeGenerator.boxedType(type), self, from, value)));
  }

  @Override
  public Expression child() {
    return child;
  }

  @Override
  public DataType dataType() {
    return type;
  }

  @Override
  public String sql() {
    return "CAST(" + child.sql() + " AS " + type.sql() + ")";
  }

  @Override
  public int productArity() {
    return 3;
  }

  @Override
  public Object productElement(int index) {
    return parts().get(index);
  }

  private List<Object> parts() {
    return Arrays.asList(child, type, timeZone);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof CheckedCast;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CheckedCast && parts().equals(((CheckedCast) other).parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }
}
