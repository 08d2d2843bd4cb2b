package io.hudisql.spark.testing;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.HiveResult;
import scala.collection.JavaConverters;

/** What a statement returned. Rows read {@code a|b}, with values as spark-sql prints them. */
public record QueryResult(List<String> columns, List<String> rows) {
  public static QueryResult of(Dataset<Row> result) {
    List<String> printed =
        JavaConverters.seqAsJavaList(
            HiveResult.hiveResultString(result.queryExecution().executedPlan()));
    return new QueryResult(
        List.of(result.columns()), printed.stream().map(row -> row.replace('\t', '|')).toList());
  }

  public List<String> sortedRows() {
    return rows.stream().sorted().toList();
  }
}
