package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import scala.collection.Seq;

/** A parsed statement that a rule of ours must replace. Spark's own rules do not look inside. */
public abstract class ParsedStatement extends LeafNode {
  @Override
  public final boolean resolved() {
    return false;
  }

  @Override
  public final Seq<Attribute> output() {
    return Scala.emptySeq();
  }

  @Override
  public final int productArity() {
    return 0;
  }

  @Override
  public final Object productElement(int index) {
    throw new IndexOutOfBoundsException(Integer.toString(index));
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }
}
