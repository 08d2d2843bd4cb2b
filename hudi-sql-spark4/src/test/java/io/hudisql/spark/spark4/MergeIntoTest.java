package io.hudisql.spark.spark4;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.MergeIntoWriter;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** {@code Dataset.mergeInto} skips the parser, and can say things that SQL cannot. */
class MergeIntoTest {
  private final TestDatabase database = new TestDatabase();

  @OnBothTableTypes
  void runsEveryKindOfClause(TableType type) {
    create(type);
    Dataset<Row> source =
        source(
            "VALUES (1, 'new', 6), (2, 'gone', 6), (3, 'late', 1), (5, 'added', 6) AS s(id, v, ts)");
    source
        .mergeInto("t", source.col("id").equalTo(col("t.id")))
        .whenMatched(source.col("v").equalTo("gone"))
        .delete()
        .whenMatched()
        .updateAll()
        .whenNotMatched()
        .insertAll()
        .whenNotMatchedBySource(col("id").gt(0))
        .update(assigning("v", expr("upper(v)")))
        .merge();
    assertThat(database.rows("SELECT * FROM t"))
        .containsExactly("1|new|6", "3|old|5", "4|OLD|5", "5|added|6");
    assertThat(database.rows("DESCRIBE HISTORY t LIMIT 1"))
        .singleElement()
        .asString()
        .contains("|MERGE|");
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  @OnBothTableTypes
  void evolvesTheSchemaOnlyIfAsked(TableType type) {
    create(type);
    Dataset<Row> source = source("VALUES (1, 6, 'x'), (5, 6, 'y') AS s(id, ts, extra)");
    assertThat(Failures.of(() -> upsert(source).merge())).containsPattern("UNRESOLVED_COLUMN.*`v`");
    upsert(source).withSchemaEvolution().merge();
    assertThat(database.rows("SELECT * FROM t WHERE id IN (1, 2, 5)"))
        .containsExactly("1|old|6|x", "2|old|5|NULL", "5|NULL|6|y");
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  @Test
  void takesTheTableAsItsOwnSource() {
    create(TableType.MOR);
    Dataset<Row> source =
        database.spark().table("t").where("id > 2").withColumn("extra", lit(7)).as("s");
    source
        .mergeInto("t", source.col("id").minus(2).equalTo(col("t.id")))
        .whenMatched()
        .update(assigning("extra", source.col("id")))
        .whenNotMatchedBySource()
        .update(assigning("v", expr("upper(v)")))
        .withSchemaEvolution()
        .merge();
    assertThat(database.rows("SELECT id, v, extra FROM t"))
        .containsExactly("1|old|3", "2|old|4", "3|OLD|NULL", "4|OLD|NULL");
  }

  @Test
  void refusesToReadASourceRowWhereThereIsNone() {
    create(TableType.COW);
    Dataset<Row> source = source("VALUES (1, 'new', 6) AS s(id, v, ts)");
    List<MergeIntoWriter<Row>> mistakes =
        List.of(
            upsert(source).whenNotMatchedBySource().updateAll(),
            upsert(source).whenNotMatchedBySource().update(assigning("v", source.col("v"))),
            upsert(source)
                .whenNotMatchedBySource(source.col("v").isNull())
                .delete()
                .withSchemaEvolution());
    assertThat(mistakes)
        .allSatisfy(
            merge ->
                assertThat(Failures.of(merge::merge)).contains("those rows have no source row"));
    assertThat(database.rows("SELECT DISTINCT v FROM t")).containsExactly("old");
  }

  @Test
  void leavesOtherFormatsToSpark() {
    database.sql("CREATE TABLE t (id INT, v STRING, ts INT) USING parquet");
    assertThat(
            database.error(
                "MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN DELETE"))
        .containsPattern("MERGE INTO TABLE is not supported|does not support MERGE INTO TABLE");
  }

  private void create(TableType type) {
    database.sql(
        "CREATE TABLE t (id INT, v STRING, ts INT) USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='ts', "
            + type.property()
            + ")");
    database.sql("INSERT INTO t SELECT id, 'old', 5 FROM range(1, 5)");
  }

  private Dataset<Row> source(String rows) {
    return database.spark().sql("SELECT * FROM " + rows);
  }

  private static MergeIntoWriter<Row> upsert(Dataset<Row> source) {
    return source
        .mergeInto("t", expr("t.id = s.id"))
        .whenMatched()
        .updateAll()
        .whenNotMatched()
        .insertAll();
  }

  private static scala.collection.immutable.Map<String, Column> assigning(
      String column, Column value) {
    return Scala.immutable(Map.of(column, value));
  }
}
