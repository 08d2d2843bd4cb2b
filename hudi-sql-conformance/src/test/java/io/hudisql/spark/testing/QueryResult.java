package io.hudisql.spark.testing;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What a statement returned. Rows read {@code a|b}, with values as spark-sql prints them. */
public record QueryResult(
    @JsonProperty("columns") List<String> columns, @JsonProperty("rows") List<String> rows) {
  public static QueryResult of(Dataset<Row> result) {
    List<String> printed = LineSpecifics.LINE.printed(result);
    return new QueryResult(
        List.of(result.columns()), printed.stream().map(row -> row.replace('\t', '|')).toList());
  }

  public List<String> sortedRows() {
    return rows.stream().sorted().toList();
  }
}
