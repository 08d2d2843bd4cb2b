package io.hudisql.spark.compat;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.Function1;

/** The base of our expressions. Spark 2.4 copies a node through its constructor's arguments. */
public abstract class ExpressionNode extends Expression {
  protected abstract Expression withChildren(List<Expression> children);

  @Override
  public final Expression mapChildren(Function1<Expression, Expression> change) {
    List<Expression> changed =
        Scala.stream(children()).map(change::apply).collect(Collectors.toList());
    return changed.equals(Scala.list(children())) ? this : withChildren(changed);
  }
}
