package io.hudisql.spark.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which files loads and OPTIMIZE write on a table with CLUSTER BY. */
@Tag("long")
class ClusterByTest {
  private static final String ROWS =
      "SELECT id, pmod(xxhash64(id), 1000) + %d AS a, pmod(hash(id), 1000) AS b FROM range(%d, %d, 1, 3)";

  private final TestDatabase database = new TestDatabase();

  private void create(String columns, TableType type) {
    database.sql(
        "CREATE TABLE t USING hudi CLUSTER BY (%s) TBLPROPERTIES (primaryKey = 'id', 'hoodie.parquet.max.file.size' = '100000', %s) AS %s"
            .formatted(columns, type.property(), ROWS.formatted(0, 0, 60_000)));
  }

  private int files(String condition) {
    return database.rows("SELECT DISTINCT _hoodie_file_name FROM t WHERE " + condition).size();
  }

  /** The files that it removes, having checked that a second one removes none. */
  private long optimize() {
    long removed = database.spark().sql("OPTIMIZE t").first().getLong(0);
    assertThat(database.rows("OPTIMIZE t")).containsExactly("0|0|0|0");
    return removed;
  }

  @OnBothTableTypes
  void optimizeRewritesOnlyWhatIsOutOfOrder(TableType type) {
    create("a", type);
    int loaded = files("true");
    assertThat(loaded).isGreaterThan(9);
    assertThat(optimize()).isZero();

    database.sql("INSERT INTO t " + ROWS.formatted(1000, 60_000, 80_000));
    database.sql("INSERT INTO t VALUES (-1, 500, 0), (-2, 501, 0)");
    assertThat(optimize()).isBetween(2L, loaded - 1L);
    assertThat(files("a = 500")).isEqualTo(1);

    // A few rows from all over are no cause to rewrite the load.
    database.sql("INSERT INTO t " + ROWS.formatted(0, 80_000, 80_050));
    assertThat(optimize()).isLessThan(loaded / 2);

    database.sql("UPDATE t SET a = b WHERE id % 3 = 0");
    optimize();
    assertThat(files("a = 300")).isEqualTo(1);
    assertThat(database.rows("SELECT count(DISTINCT id), count(*) FROM t"))
        .containsExactly("80052|80052");
    assertThat(database.error("INSERT INTO t VALUES (4711, 5000, 0)")).contains("DUPLICATE_KEY");
  }

  @Test
  void eachOfSeveralColumnsNarrowsTheFiles() {
    create("a, b", TableType.COW);
    assertThat(optimize()).isZero();
    assertBothNarrow();

    database.sql("ALTER TABLE t CLUSTER BY (a)");
    optimize();
    assertThat(files("a = 300")).isEqualTo(1);

    database.sql("ALTER TABLE t CLUSTER BY (b, a)");
    optimize();
    assertBothNarrow();
  }

  private void assertBothNarrow() {
    int all = files("true");
    assertThat(List.of(files("a = 300"), files("b = 300"))).allMatch(some -> some <= all * 0.6);
  }
}
