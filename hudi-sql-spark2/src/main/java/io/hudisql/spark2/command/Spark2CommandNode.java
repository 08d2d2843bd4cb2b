package io.hudisql.spark2.command;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import scala.collection.Seq;

/** A command that is fully analysed: what Scala's traits give a {@code RunnableCommand}. */
public abstract class Spark2CommandNode extends LogicalPlan implements RunnableCommand {
  private final Seq<Attribute> output;
  private final String subject;

  /**
   * @param subject what plans show after the command's name
   */
  protected Spark2CommandNode(String subject, StructType result) {
    this.subject = subject;
    this.output = Scala.seq(Exprs.attributes(result));
  }

  protected abstract List<Row> execute(SparkSession session) throws IOException;

  @Override
  public final Seq<Row> run(SparkSession session) {
    return Scala.seq(SparkErrors.whileRunning(() -> execute(session)));
  }

  @Override
  public final Seq<Attribute> output() {
    return output;
  }

  @Override
  public final Seq<LogicalPlan> children() {
    return Scala.emptySeq();
  }

  @Override
  public final LogicalPlan makeCopy(Object[] arguments) {
    return this;
  }

  @Override
  public final AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public final Statistics stats() {
    return new Statistics(
        scala.math.BigInt.apply(Long.MAX_VALUE),
        Scala.none(),
        AttributeMap$.MODULE$.apply(Scala.emptySeq()),
        new HintInfo(false));
  }

  @Override
  public final scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.immutable(Collections.emptyMap());
  }

  @Override
  public final int productArity() {
    return 1;
  }

  @Override
  public final Object productElement(int index) {
    return subject;
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }
}
