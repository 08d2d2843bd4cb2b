package io.hudisql.spark.scan;

import io.hudisql.spark.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** A query's rows, and the nodes that ran for them. */
record QueryRun(List<String> rows, List<SparkPlan> nodes) {
  static QueryRun of(TestDatabase db, String query) {
    Dataset<Row> result = db.spark().sql(query);
    List<String> rows = result.collectAsList().stream().map(row -> row.mkString("|")).toList();
    List<SparkPlan> nodes = new ArrayList<>();
    collect(result.queryExecution().executedPlan(), nodes);
    return new QueryRun(rows, nodes);
  }

  private static void collect(SparkPlan node, List<SparkPlan> nodes) {
    nodes.add(node);
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      collect(adaptive.executedPlan(), nodes);
    } else if (node instanceof QueryStageExec stage) {
      collect(stage.plan(), nodes);
    }
    for (int i = 0; i < node.children().size(); i++) {
      collect(node.children().apply(i), nodes);
    }
  }

  private List<BatchScanExec> scans() {
    return nodes.stream()
        .filter(BatchScanExec.class::isInstance)
        .map(BatchScanExec.class::cast)
        .toList();
  }

  /** The rows that the scans gave to Spark. */
  long scannedRows() {
    return scans().stream().mapToLong(scan -> scan.metrics().apply("numOutputRows").value()).sum();
  }

  String scanText() {
    return scans().stream().map(scan -> scan.scan().description()).toList().toString();
  }

  long shuffles() {
    return nodes.stream().filter(ShuffleExchangeExec.class::isInstance).count();
  }
}
