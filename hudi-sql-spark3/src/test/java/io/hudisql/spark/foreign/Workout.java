package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.RowAssertions;
import io.hudisql.spark.testing.SqlEngine;
import io.hudisql.spark.testing.TableType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.common.table.HoodieTableConfig;

/** Runs every kind of statement on a table {@code t}, and has the job's stock Hudi judge it. */
final class Workout {
  static final String COLUMNS = "id, n, ts, v, amount, tags, at, part";

  /** What {@link #runStatements} leaves of {@link #firstRows}, as {@code n|ts|v|part}. */
  private static final List<String> LAST_ROWS =
      List.of(
          "1|20|upserted|a",
          "2|5|lowered|a",
          "3|30|merged|a",
          "5|1|back|b",
          "6|10|v6|a",
          "7|10|set|b",
          "8|10|v8|b",
          "11|20|upserted|b",
          "12|30|merged|d",
          "13|40|overwritten|c");

  private final Job job;
  private final SqlEngine ours;
  private final Path location;

  Workout(Job job, SqlEngine ours, Path location) {
    this.job = job;
    this.ours = ours;
    this.location = location;
  }

  /** A query of whole rows, from tuples of {@code (n, ts, v, part)}. */
  String rows(String tuples) {
    return """
        SELECT %s AS id, n, CAST(ts AS BIGINT) AS ts, v, CAST(n * 1.25 AS DECIMAL(10, 2)) AS amount,
          array(v, 'tag') AS tags, timestamp_seconds(1700000000 + ascii(part) * 86400) AS at, part
        FROM VALUES %s AS given(n, ts, v, part)"""
        .formatted(job.key(), tuples);
  }

  String firstRows() {
    return rows(
        IntStream.rangeClosed(1, 10)
            .mapToObj(n -> "(%d, 10, 'v%d', '%s')".formatted(n, n, "aaaabbbbcc".charAt(n - 1)))
            .collect(Collectors.joining(", ")));
  }

  /** Has the stock job create the table, with a log if it can have one, and registers it. */
  Workout filledByStock() {
    fill(location);
    return this;
  }

  /** The same in another folder, and makes the table a clone of that one. */
  Workout clonedFromStock(Path original) {
    fill(original);
    ours.sql("ALTER TABLE t RENAME TO original");
    ours.sql("CREATE TABLE t CLONE original LOCATION '" + location + "'");
    RowAssertions.assertSameRows(
        "The clone", ours.rows("SELECT * FROM t"), ours.rows("SELECT * FROM original"));
    return this;
  }

  private void fill(Path folder) {
    job.fill(folder, firstRows());
    if (job.type() == TableType.MOR && job.isKeyed()) {
      job.upsert(folder, rows("(1, 11, 'logged', 'a'), (2, 11, 'logged', 'a')"));
    }
    job.register(ours, folder);
  }

  void run() throws Exception {
    runAndThen(() -> {});
  }

  /**
   * Runs {@code checks} on the table as our statements leave it, before stock Hudi writes again.
   */
  void runAndThen(Runnable checks) throws Exception {
    HoodieTableConfig before = new MetadataAudit(location).config();
    runStatements();
    RowAssertions.assertSameRows("Our rows", ours.rows("SELECT n, ts, v, part FROM t"), LAST_ROWS);
    MetadataAudit audit = new MetadataAudit(location);
    assertThat(audit.config().getTableVersion().versionCode())
        .isEqualTo(job.release().tableVersion);
    assertThat(audit.config().getMetadataPartitions()).isEqualTo(before.getMetadataPartitions());
    audit.run(ours);
    assertStockReadsTheSame();
    checks.run();
    if (job.isKeyed()) {
      assertStockUpsertsTheSameKeys();
    }
  }

  private void runStatements() {
    if (!job.isKeyed()) {
      ours.sql("DELETE FROM t WHERE n = 1");
    }
    insert("(1, 20, 'upserted', 'a'), (11, 20, 'upserted', 'b')");
    ours.sql("UPDATE t SET ts = 5, v = 'lowered' WHERE n = 2");
    ours.sql(
        """
        MERGE INTO t USING (%s) s ON t.id = s.id
        WHEN MATCHED AND s.v = 'gone' THEN DELETE
        WHEN MATCHED THEN UPDATE SET *
        WHEN NOT MATCHED THEN INSERT *"""
            .formatted(
                rows("(3, 30, 'merged', 'a'), (4, 30, 'gone', 'a'), (12, 30, 'merged', 'd')")));
    ours.sql("DELETE FROM t WHERE n = 5");
    insert("(5, 1, 'back', 'b')");
    ours.sql("UPDATE t SET part = 'a', at = at - INTERVAL 1 DAY WHERE n = 6");
    ours.sql(
        "INSERT INTO t REPLACE WHERE part = 'c' SELECT %s FROM (%s)"
            .formatted(
                String.join(", ", ours.sql("SELECT * FROM t LIMIT 0").columns()),
                rows("(13, 40, 'overwritten', 'c')")));
    ours.sql("SET hoodie.spark.sql.merge.into.partial.updates=true");
    ours.sql("UPDATE t SET v = 'set' WHERE n = 7");
  }

  private void insert(String tuples) {
    ours.sql("INSERT INTO t BY NAME " + rows(tuples));
  }

  /** The filters make Hudi skip files by its indexes; the last update's log has only one column. */
  void assertStockReadsTheSame() {
    // Hudi gives a generated partition's path in place of its column.
    String columns =
        job.option("hoodie.keygen.timebased.output.dateformat").isPresent()
            ? "id, n, ts, v, amount, tags"
            : COLUMNS;
    String query =
        Stream.of("true", "n = 7 AND v = 'set'", "v = 'v7'", "ts < 6", "amount > 15")
            .map(filter -> "SELECT \"%2$s\", %1$s FROM %%1$s WHERE %2$s".formatted(columns, filter))
            .collect(Collectors.joining(" UNION ALL "));
    RowAssertions.assertSameRows(
        "Stock Hudi's rows",
        job.stock()
            .rows(
                location,
                Map.of(
                    "hoodie.enable.data.skipping",
                    "true",
                    "hoodie.metadata.enable",
                    "true",
                    "hoodie.metadata.index.column.stats.enable",
                    "true"),
                query.formatted("reread")),
        ours.rows(query.formatted("t")));
  }

  private void assertStockUpsertsTheSameKeys() {
    List<String[]> last = LAST_ROWS.stream().map(row -> row.split("\\|", -1)).toList();
    job.upsert(
        location,
        rows(
            last.stream()
                .map(row -> "(%s, 99, 'stock', '%s')".formatted(row[0], row[3]))
                .collect(Collectors.joining(", "))));
    RowAssertions.assertSameRows(
        "After stock Hudi's upsert",
        ours.rows("SELECT n, ts, v FROM t"),
        last.stream().map(row -> row[0] + "|99|stock").toList());
  }
}
