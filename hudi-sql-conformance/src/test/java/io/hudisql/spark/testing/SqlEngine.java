package io.hudisql.spark.testing;

import java.nio.file.Path;
import java.util.List;

/** Something that runs SQL: a {@link TestDatabase} or {@link StockHudi}. */
public interface SqlEngine {
  QueryResult sql(String statement);

  /** The statement's rows as {@code a|b}, sorted as strings. */
  default List<String> rows(String statement) {
    return sql(statement).sortedRows();
  }

  /** The {@link Failures#describe messages} of a statement that must fail. */
  default String error(String statement) {
    return Failures.of(() -> sql(statement));
  }

  default Path location(String table) {
    String label = "Location";
    String uri =
        sql("DESCRIBE TABLE EXTENDED " + table).rows().stream()
            .map(row -> row.split("\\|", -1))
            .filter(cells -> cells[0].strip().equals(label))
            .map(cells -> cells[1].strip())
            .findFirst()
            .orElseThrow();
    return Path.of(new org.apache.hadoop.fs.Path(uri).toUri().getPath());
  }
}
