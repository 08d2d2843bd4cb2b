package io.hudisql.planner.compat;

import io.hudisql.table.error.ErrorClass;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.FalseLiteral$;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/** An expression that fails with an error from the catalogue, if a row reaches it. */
public final class Raise extends FieldedExpression {
  private static final long serialVersionUID = 1L;

  private final DataType type;
  private final ErrorClass error;
  private final List<String> values;

  public Raise(DataType type, ErrorClass error, List<String> values) {
    this.type = type;
    this.error = error;
    this.values = values;
  }

  /** The value, which must not be NULL. */
  public static Expression ifNull(Expression value, String table, String column, String reason) {
    Expression failure =
        new Raise(
            value.dataType(), ErrorClass.HUDI_NULL_VALUE, Arrays.asList(table, column, reason));
    return new Coalesce(Scala.seq(Arrays.asList(value, failure)));
  }

  @Override
  public Object eval(InternalRow input) {
    throw error.with(values.toArray());
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    String self = context.addReferenceObj("raise", this, Expression.class.getName());
    String java =
        String.format(
            "%s.eval(null);%n%s %s = %s;",
            self,
            CodeGenerator.javaType(type),
            code.value(),
            CodeGenerator.defaultValue(type, false));
    return new ExprCode(
        new CodeBlock(Scala.seqOf(java), Scala.emptySeq()), FalseLiteral$.MODULE$, code.value());
  }

  @Override
  public Seq<Expression> children() {
    return Scala.emptySeq();
  }

  @Override
  protected Expression withChildren(List<Expression> none) {
    return this;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public DataType dataType() {
    return type;
  }

  @Override
  List<Object> fields() {
    return Arrays.asList(type, error, values);
  }
}
