package io.hudisql.spark.settings;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TestDatabase;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** The options of one read or write. */
class OptionsTest {
  private final TestDatabase database = new TestDatabase();

  @Test
  void replaceWhereAndMergeSchemaShapeAWrite() throws Exception {
    create();

    save(rows("3, 'a'"), "overwrite").option("REPLACEWHERE", "p = 'a'").saveAsTable("t");
    assertThat(
            Failures.of(
                () ->
                    save(rows("4, 'b'"), "overwrite")
                        .option("replaceWhere", "p = 'a'")
                        .saveAsTable("t")))
        .contains("REPLACE WHERE");
    assertThat(database.rows("SELECT * FROM t")).containsExactly("2|b", "3|a");

    rows("4, 'b'")
        .withColumn("more", col("id"))
        .writeTo("t")
        .option("mergeSchema", "true")
        .overwrite(col("p").equalTo("b"));
    save(rows("5, 'c'").withColumn("last", col("p")), "append")
        .option("mergeSchema", "true")
        .saveAsTable("t");
    assertThat(database.rows("SELECT * FROM t"))
        .containsExactly("3|a|NULL|NULL", "4|b|4|NULL", "5|c|NULL|c");
  }

  @Test
  void aNumberedWriteIsAppliedOnce() throws Exception {
    for (int replay = 0; replay < 2; replay++) {
      save(rows("1, 'a'"), "append")
          .option("txnAppId", "job")
          .option("txnVersion", 1)
          .option("mergeSchema", "true")
          .saveAsTable("t");
      rows("2, 'a'").writeTo("t").option("txnAppId", "other").option("txnVersion", "2").append();
    }
    assertThat(String.join(" ", database.rows("SHOW TBLPROPERTIES t"))).doesNotContain("txn");
    database.sql("SET spark.databricks.delta.write.txnAppId = job");
    database.sql("SET spark.databricks.delta.write.txnVersion = 1");
    database.sql("DELETE FROM t");
    database.sql("SET spark.databricks.delta.write.txnVersion = 2");
    database.sql("SET spark.databricks.delta.write.txnVersion.autoReset.enabled = true");
    database.sql("INSERT INTO t VALUES (3, 'a')");

    assertThat(database.error("INSERT INTO t VALUES (4, 'a')")).contains("txnVersion");
    assertThat(database.rows("SELECT id FROM t")).containsExactly("1", "2", "3");
  }

  @Test
  void theOperationOfTheWriteThatCreatesATableHoldsForThatWriteAlone() {
    save(rows("1, 'a'").union(rows("1, 'b'")), "append")
        .option("primaryKey", "id")
        .option("hoodie.datasource.write.operation", "bulk_insert")
        .saveAsTable("t");

    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|a", "1|b");
    assertThat(database.error("INSERT INTO t VALUES (1, 'c')")).contains("HUDI_DUPLICATE_KEY");
    assertThat(
            Failures.of(
                () ->
                    save(rows("1, 'a'"), "overwrite")
                        .option("replaceWhere", "p = 'b'")
                        .saveAsTable("u")))
        .contains("REPLACE WHERE");
  }

  @Test
  void anOptionThatWouldDoNothingIsRefused() {
    create();
    String path = database.location("t").toString();

    Map.of(
            "txnAppId", "txnVersion",
            "replaceWhere", "overwrite mode",
            "replace_where", "replaceWhere",
            "overwriteSchema", "mergeSchema",
            "hoodie.clustering.inline", "OPTIMIZE",
            "hoodie.compact.inlin", "hoodie.compact.inline")
        .forEach(
            (name, remedy) -> {
              Dataset<Row> row = rows("3, 'a'");
              assertThat(Failures.of(() -> save(row, "append").option(name, true).saveAsTable("t")))
                  .contains(remedy);
              assertThat(Failures.of(() -> row.writeTo("t").option(name, "true").append()))
                  .contains(remedy);
            });
    Map.of(
            "version_as_of", "versionAsOf",
            "snapshot-id", "versionAsOf",
            "hoodie.query.as.ro.table", "hoodie.datasource.query.type",
            "hoodie.datasource.read.paths", "WHERE",
            "hoodie.datasource.read.incr.filters", "incremental",
            "startingVersion", "readChangeFeed",
            "readChangeFeed", "startingVersion",
            "hoodie.datasource.read.begin.instanttime", "incremental")
        .forEach(
            (name, remedy) ->
                assertThat(Failures.of(() -> read().option(name, true).table("t")))
                    .contains(remedy));
    assertThat(Failures.of(() -> read().format("hudi").option("versionAsOf", 1).load(path)))
        .contains("HUDI_VERSION_NOT_FOUND");
    assertThat(
            Failures.of(
                () -> database.spark().readStream().option("readChangeFeed", true).table("t")))
        .contains("read_new");
    assertThat(
            Failures.of(
                () ->
                    save(rows("3, 'b'"), "overwrite").option("replaceWhere", "p = 'a'").save(path)))
        .contains("REPLACE WHERE");
    assertThat(
            QueryResult.of(read().option("hoodie.enable.data.skipping", false).table("t")).rows())
        .containsExactlyInAnyOrder("1|a", "2|b");
  }

  private void create() {
    save(rows("1, 'a'").union(rows("2, 'b'")), "error").partitionBy("p").saveAsTable("t");
  }

  private Dataset<Row> rows(String values) {
    return database.spark().sql("VALUES (" + values + ") AS given(id, p)");
  }

  private DataFrameReader read() {
    return database.spark().read();
  }

  private static DataFrameWriter<Row> save(Dataset<Row> rows, String mode) {
    return rows.write().format("hudi").mode(mode);
  }
}
