package io.hudisql.planner.stage;

import io.hudisql.planner.session.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Gives the rows of the planner's queries; or for EXPLAIN, notes each query and gives none. */
public final class Queries {
  private final SparkSession session;
  private @Nullable List<LogicalPlan> noted;

  public Queries(SparkSession session) {
    this.session = session;
  }

  /** The queries that the planning would run. From now on none is run. */
  public List<LogicalPlan> rehearse(Runnable planning) {
    List<LogicalPlan> queries = new ArrayList<>();
    noted = queries;
    planning.run();
    return queries;
  }

  boolean areRehearsed() {
    return noted != null;
  }

  SparkSession session() {
    return session;
  }

  JavaRDD<InternalRow> rows(
      LogicalPlan query, BiFunction<SparkSession, LogicalPlan, JavaRDD<InternalRow>> execution) {
    if (noted == null) {
      return execution.apply(session, query);
    }
    noted.add(query);
    return Sessions.context(session).emptyRDD();
  }
}
