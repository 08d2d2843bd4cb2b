package io.hudisql.spark.command;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.compat.CommandNode;
import io.hudisql.spark.session.JobPhases;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Enumeration;
import scala.collection.immutable.Seq;

/** A command that is fully analysed: what Scala's traits give a {@code LeafRunnableCommand}. */
public abstract class LeafCommandNode extends CommandNode {
  /**
   * The Thrift server announces this column for a statement that has none, and then does not send
   * it. PyHive, and so dbt, fails on that.
   */
  private static final StructType NO_RESULT = new StructType().add("Result", DataTypes.StringType);

  private final Seq<Attribute> output;
  private final String subject;

  /**
   * @param subject what plans show after the command's name
   */
  protected LeafCommandNode(String subject, StructType result) {
    this.subject = subject;
    this.output = Scala.seq(Exprs.attributes(result.isEmpty() ? NO_RESULT : result));
  }

  protected abstract List<Row> execute(SparkSession session) throws IOException;

  @Override
  public final Seq<Row> run(SparkSession session) {
    SparkContext spark = session.sparkContext();
    String tag = "hudi-sql-" + UUID.randomUUID();
    JobPhases phases = new JobPhases(session, subject);
    spark.addJobTag(tag);
    try {
      return Scala.seq(SparkErrors.whileRunning(() -> execute(session)));
    } catch (Exception failure) {
      // An interrupted thread stops waiting for its jobs, and Spark would let them run on.
      if (!spark.isStopped()) {
        spark.cancelJobsWithTag(tag);
      }
      throw failure;
    } finally {
      spark.removeJobTag(tag);
      phases.close();
    }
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
  protected final LogicalPlan withChildren(List<LogicalPlan> none) {
    return this;
  }

  @Override
  public final LogicalPlan makeCopy(Object[] arguments) {
    return this;
  }

  @Override
  public final LogicalPlan clone() {
    return this;
  }

  @Override
  public final AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public final Statistics stats() {
    return Statistics.DUMMY();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.immutable(Collections.emptyMap());
  }

  @Override
  public final Seq<Enumeration.Value> nodePatterns() {
    return Scala.seqOf(TreePattern.COMMAND());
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
