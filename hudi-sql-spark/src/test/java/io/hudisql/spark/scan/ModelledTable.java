package io.hudisql.spark.scan;

import static java.util.stream.Collectors.joining;

import io.hudisql.spark.testing.SqlEngine;
import io.hudisql.spark.testing.TestDatabase;
import java.util.Arrays;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The table {@code t} under random changes, and the view {@code model} of what it must hold. */
final class ModelledTable {
  static final int ROWS = 1200;

  /** Many pages in each row group, and several row groups in each file. */
  static final String SMALL_PAGES =
      "'hoodie.parquet.page.size'='200', 'hoodie.parquet.block.size'='6000'";

  private static final String[] ASSIGNMENTS = {
    "n = n + 1000",
    "n = NULL",
    "n = 0 - n",
    "x = double('NaN')",
    "x = -x",
    "s = repeat('y', 5000)",
    "s = 'a'",
    "price = cast(price - 500 AS DECIMAL(9, 2))",
    "day = NULL",
    "pair = NULL",
    "pair = named_struct('a', -7, 'b', s)"
  };

  private final TestDatabase db;
  private final Random random;
  private int nextId = ROWS;

  ModelledTable(TestDatabase db, Random random) {
    this.db = db;
    this.random = random;
    model(rows(0, ROWS));
  }

  /** Partitions follow the ids, so that files have ranges of their own. */
  static String rows(int first, int count) {
    return """
        SELECT id, if(id %% 11 = 0 OR id BETWEEN 300 AND 420, NULL, int(id DIV 3 + id %% 7 - 20)) AS n,
          CASE id %% 97 WHEN 5 THEN double('NaN') WHEN 6 THEN NULL WHEN 7 THEN -0.0D ELSE id / 8 - 9 END AS x,
          CASE WHEN id = 700 THEN repeat('z', 5000) WHEN id = 9 THEN '😀' WHEN id %% 13 > 0 THEN concat('k', id DIV 10) END AS s,
          cast(id / 4 - 50 AS DECIMAL(9, 2)) AS price, cast(id * 1e17 AS DECIMAL(30, 3)) AS big,
          date_add(date'1969-12-01', int(id DIV 5)) AS day, timestamp_seconds(id * 1000) AS ts, id %% 50 = 0 AS flag,
          if(id %% 17 = 0, NULL, named_struct('a', nullif(int(id %% 40), 3), 'b', nullif(string(id), '40'))) AS pair,
          array(int(id)) AS list, nullif(int(id DIV 300 %% 4), 3) AS p
        FROM range(%d, %d, 1, 1)"""
        .formatted(first, first + count);
  }

  /** Changes some rows of the table, which that engine knows by this name. */
  void change(SqlEngine writer, String name) {
    int start = random.nextInt(nextId);
    String some =
        "id BETWEEN %d AND %d AND id %% %d = 0"
            .formatted(start - 200, start + random.nextInt(400), 1 + random.nextInt(9));
    switch (random.nextInt(5)) {
      case 0 -> {
        String doomed = some + " OR id IN (0, " + (nextId - 1) + ")";
        writer.sql("DELETE FROM " + name + " WHERE " + doomed);
        model("SELECT * FROM model WHERE NOT (" + doomed + ")");
      }
      case 1 -> {
        String added = rows(nextId, 20);
        nextId += 20;
        writer.sql(
            "INSERT INTO %s (%s) %s"
                .formatted(name, String.join(", ", db.spark().sql(added).columns()), added));
        model(db.spark().table("model").unionByName(db.spark().sql(added), true));
      }
      default -> update(writer, name, ASSIGNMENTS[random.nextInt(ASSIGNMENTS.length)], some);
    }
  }

  void update(SqlEngine writer, String name, String assignment, String condition) {
    writer.sql("UPDATE %s SET %s WHERE %s".formatted(name, assignment, condition));
    String[] sides = assignment.split(" = ", 2);
    model(
        Arrays.stream(db.spark().table("model").columns())
            .map(
                column ->
                    column.equals(sides[0])
                        ? "if(%s, %s, %s) AS %s".formatted(condition, sides[1], column, column)
                        : column)
            .collect(joining(", ", "SELECT ", " FROM model")));
  }

  void addColumn() {
    db.sql("ALTER TABLE t ADD COLUMNS (late INT)");
    model("SELECT *, int(NULL) AS late FROM model");
  }

  private void model(String query) {
    model(db.spark().sql(query));
  }

  private void model(Dataset<Row> rows) {
    db.spark()
        .createDataFrame(rows.collectAsList(), rows.schema())
        .createOrReplaceTempView("model");
  }
}
