package io.hudisql.spark.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Text constants, views and DESCRIBE subqueries, through parameters and DataFrames. */
class AddedSyntaxTest {
  private final TestDatabase database = new TestDatabase();
  private final SparkSession spark = database.spark();

  @Test
  void aTextParameterTakesItsColumnsType() {
    spark.sql("CREATE TABLE t (id INT, d DATE) USING hudi");
    spark.sql("INSERT INTO t VALUES (?, ?), (?, ?)", new Object[] {1, "2024-02-03", "2", null});
    spark.sql("UPDATE IDENTIFIER(:t) SET d = :d WHERE id = 2", Map.of("t", "t", "d", "2025-01-01"));

    assertThat(database.rows("SELECT id, string(d) FROM t"))
        .containsExactlyInAnyOrder("1|2024-02-03", "2|2025-01-01");
  }

  @Test
  void aDataFramesTextIsNoConstant() {
    spark.sql("CREATE TABLE t (d DATE) USING hudi");
    Dataset<Row> rows =
        spark.createDataFrame(
            List.of(RowFactory.create("2024-02-03")), StructType.fromDDL("d STRING"));

    assertThatThrownBy(() -> rows.writeTo("t").append()).hasMessageContaining("CANNOT_SAFELY_CAST");
  }

  @Test
  void aDataFramesViewAndItsHistory() {
    spark.sql("CREATE TABLE t USING hudi AS SELECT id FROM range(3)");
    spark.table("t").select("*").createOrReplaceTempView("whole");
    spark.sql("DELETE FROM whole WHERE id = 2");

    assertThat(
            spark
                .sql(
                    "SELECT operation, ? FROM (DESCRIBE HISTORY ? LIMIT ?)",
                    new Object[] {"x", database.location("t").toString(), 1})
                .collectAsList())
        .containsExactly(RowFactory.create("DELETE", "x"));
    assertThat(
            spark
                .table("t")
                .where("id = (SELECT max(num_deleted_rows) FROM (DESCRIBE HISTORY t))")
                .collectAsList())
        .containsExactly(RowFactory.create(1L));
  }
}
