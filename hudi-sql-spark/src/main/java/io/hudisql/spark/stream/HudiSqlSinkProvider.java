package io.hudisql.spark.stream;

import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.compat.SinkProviderNode;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.streaming.OutputMode;

/** {@code writeStream.format("hudi-sql")}. */
public final class HudiSqlSinkProvider extends SinkProviderNode implements DataSourceRegister {
  @Override
  public String shortName() {
    return "hudi-sql";
  }

  @Override
  protected Sink sink(Map<String, String> options, List<String> partitionColumns, OutputMode mode) {
    return SparkErrors.whileAnalysing(() -> new StatementSink(options, partitionColumns, mode));
  }
}
