package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Its child's rows as they are, with word of how they are spread over tasks. */
public final class LayoutExec extends SparkPlan {
  private static final long serialVersionUID = 1L;

  private final SparkPlan child;
  private final Partitioning layout;

  /** Spark copies a node through its public constructor. */
  public LayoutExec(SparkPlan child, Partitioning layout) {
    this.child = child;
    this.layout = layout;
  }

  @Override
  public Partitioning outputPartitioning() {
    return layout;
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child.outputOrdering().toList();
  }

  @Override
  public Seq<Attribute> output() {
    return child.output().toList();
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seqOf(child);
  }

  @Override
  public boolean supportsColumnar() {
    return child.supportsColumnar();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child.execute();
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return child.executeColumnar();
  }

  /** As Scala 2.12 declares it. */
  @SuppressWarnings("MissingOverride")
  public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return new LayoutExec(children.head(), layout);
  }

  /** As Scala 2.13 declares it. */
  @SuppressWarnings("MissingOverride")
  public SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return new LayoutExec(children.head(), layout);
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return index == 0 ? child : layout;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof LayoutExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LayoutExec
        && child.equals(((LayoutExec) other).child)
        && layout.equals(((LayoutExec) other).layout);
  }

  @Override
  public int hashCode() {
    return Objects.hash(child, layout);
  }
}
