package io.hudisql.spark.stream;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.session.Sessions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What a sink needs of the batch that Spark hands it. */
public final class MicroBatches {
  private MicroBatches() {}

  /** The batch's plan is a stream's, and must not be planned again. */
  public static LogicalPlan rows(Dataset<Row> batch) {
    SparkSession session = batch.sparkSession();
    return Constructors.LINE.ofRows(
        session,
        Exprs.attributes(batch.schema()),
        batch.queryExecution().toRdd().toJavaRDD(),
        Sessions.conf(session).defaultSizeInBytes());
  }

  /** It lasts as long as the stream's checkpoint. */
  public static String streamId(SparkSession session) {
    return session.sparkContext().getLocalProperty("sql.streaming.queryId");
  }
}
