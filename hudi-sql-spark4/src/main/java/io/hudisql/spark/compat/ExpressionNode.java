package io.hudisql.spark.compat;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.IndexedSeq;

/** The base of our expressions. It hides the type of Scala's sequences. */
public abstract class ExpressionNode extends Expression {
  protected abstract Expression withChildren(List<Expression> children);

  @Override
  public final Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return withChildren(Scala.list(children));
  }
}
