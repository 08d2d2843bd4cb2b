package io.hudisql.planner.compat;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** An expression that Java code computes. It is interpreted, so it is for the rare paths. */
public final class Computed extends FieldedExpression implements CodegenFallback {
  private static final long serialVersionUID = 1L;

  private final Seq<Expression> arguments;
  private final Expression[] inArray;
  private final DataType type;
  private final Body body;

  public Computed(Seq<Expression> arguments, DataType type, Body body) {
    this.arguments = arguments;
    this.inArray = Scala.list(arguments).toArray(new Expression[0]);
    this.type = type;
    this.body = body;
  }

  /** Maps a row of the arguments' values to the result, both in Catalyst's types. */
  public interface Body extends Serializable {
    @Nullable Object apply(InternalRow arguments);

    /** The result if it, or one of its arguments, fails. */
    default @Nullable Object afterFailure(Exception failure) {
      throw SparkErrors.unchecked(failure);
    }
  }

  public Body body() {
    return body;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    try {
      Object[] values = new Object[inArray.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = inArray[i].eval(input);
      }
      return body.apply(new GenericInternalRow(values));
    } catch (Exception failure) {
      return body.afterFailure(failure);
    }
  }

  /** Calls {@link #eval}. Java cannot inherit that from a trait of Scala 2.11. */
  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    foreach(
        Scala.procedure(
            part -> {
              if (part instanceof Nondeterministic) {
                context.addPartitionInitializationStatement(
                    context.addReferenceObj("part", part, Nondeterministic.class.getName())
                        + ".initialize(partitionIndex);");
              }
            }));
    String java =
        String.format(
            "Object %1$s = %2$s.eval(%3$s);%nboolean %4$s = %1$s == null;%n%5$s %6$s = %7$s;%nif (!%4$s) { %6$s = (%8$s) %1$s; }",
            context.freshName("result"),
            context.addReferenceObj("computed", this, Expression.class.getName()),
            context.INPUT_ROW(),
            code.isNull(),
            CodeGenerator.javaType(type),
            code.value(),
            CodeGenerator.defaultValue(type, false),
            CodeGenerator.boxedType(type));
    return new ExprCode(
        new CodeBlock(Scala.seqOf(java), Scala.emptySeq()), code.isNull(), code.value());
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new Computed(Scala.seq(children), type, body);
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public DataType dataType() {
    return type;
  }

  @Override
  List<Object> fields() {
    return Arrays.asList(arguments, type, body);
  }
}
