package io.hudisql.planner.command;

import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A command that runs queries. */
public interface Explainable {
  /** Plans them without running any. */
  List<LogicalPlan> queries(SparkSession session);
}
