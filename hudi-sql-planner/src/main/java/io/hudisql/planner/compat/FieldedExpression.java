package io.hudisql.planner.compat;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** What Scala's compiler writes for a case class, from the arguments of its constructor. */
abstract class FieldedExpression extends Expression implements Serializable {
  private static final long serialVersionUID = 1L;

  abstract List<Object> fields();

  protected abstract Expression withChildren(List<Expression> children);

  /** Spark 2.4 would copy the node by reflection. */
  @Override
  public final Expression mapChildren(Function1<Expression, Expression> change) {
    List<Expression> changed =
        Scala.stream(children()).map(change::apply).collect(Collectors.toList());
    return changed.equals(Scala.list(children())) ? this : withChildren(changed);
  }

  /** As Scala 2.12 declares it. */
  @SuppressWarnings("MissingOverride")
  public final Expression withNewChildrenInternal(
      scala.collection.IndexedSeq<Expression> children) {
    return withChildren(Scala.list(children));
  }

  /** As Scala 2.13 declares it. */
  @SuppressWarnings("MissingOverride")
  public final Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return withChildren(Scala.list(children));
  }

  @Override
  public final int productArity() {
    return fields().size();
  }

  @Override
  public final Object productElement(int index) {
    return fields().get(index);
  }

  @Override
  public final boolean canEqual(@Nullable Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof FieldedExpression
        && canEqual(other)
        && fields().equals(((FieldedExpression) other).fields());
  }

  @Override
  public final int hashCode() {
    return fields().hashCode();
  }
}
