package io.hudisql.spark.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The text of SHOW CREATE EXTERNAL TABLE. HiveReaderTest has Hive run Athena's. */
class ExternalTableTextTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void namesAndValuesStayText() {
    db.sql(
        "CREATE TABLE t (Id INT, p STRING, s STRUCT<`from`: ARRAY<DOUBLE>>, m MAP<STRING, TIMESTAMP_NTZ>) USING hudi PARTITIONED BY (p)");
    db.sql("INSERT INTO t (id, p) VALUES (1, \"it's\"), (2, \"\\\\'; --\"), (3, NULL)");
    String folder = "file:" + db.location("t");

    List<String> redshift = text("t FOR REDSHIFT AS lake.`a\"b`");
    assertThat(redshift.get(0))
        .endsWith(
            """
            CREATE EXTERNAL TABLE "lake"."a""b" (
              "_hoodie_commit_time" varchar(65535),
              "_hoodie_commit_seqno" varchar(65535),
              "_hoodie_record_key" varchar(65535),
              "_hoodie_partition_path" varchar(65535),
              "_hoodie_file_name" varchar(65535),
              "id" int,
              "s" struct<"from":array<double precision>>,
              "m" map<varchar(65535), timestamp>)
            PARTITIONED BY (
              "p" varchar(65535))
            ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'
            STORED AS INPUTFORMAT 'org.apache.hudi.hadoop.HoodieParquetInputFormat'
            OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat'
            LOCATION '$T/';"""
                .replace("$T", folder));
    assertThat(redshift.get(1))
        .isEqualTo(
            """
            ALTER TABLE "lake"."a""b" ADD IF NOT EXISTS
              PARTITION ("p" = '\\\\''; --') LOCATION '$T/p=%5C%27; --/'
              PARTITION ("p" = 'it''s') LOCATION '$T/p=it%27s/';"""
                .replace("$T", folder));
    assertThat(redshift.get(2)).startsWith("-- WARNING: These hold NULL");

    List<String> athena = text("t FOR athena AS lake.`a``b`");
    assertThat(athena.get(0)).contains("`s` struct<`from`:array<double>>", "only with escapes");
    assertThat(athena.get(1))
        .isEqualTo(
            """
            ALTER TABLE `lake`.`a``b` ADD IF NOT EXISTS
              PARTITION (`p` = '\\134\\047\\073 --') LOCATION '$T/p=%5C%27\\073 --/'
              PARTITION (`p` = "it's") LOCATION '$T/p=it%27s/';"""
                .replace("$T", folder));
  }

  @Test
  void itSaysWhatTheReaderCannotRead() {
    db.sql("CREATE TABLE t (id INT, v INT) USING hudi");
    db.sql(
        "CREATE TABLE old (id INT) USING hudi TBLPROPERTIES (type='mor', 'hoodie.write.table.version'='6')");

    assertThat(text("t FOR ATHENA"))
        .singleElement()
        .asString()
        .startsWith("-- WARNING: Athena cannot read this table: it has table version 9")
        .contains("not on S3", "TABLE `" + db.name() + "`.`t` (")
        .doesNotContain("renamed");
    assertThat(text("t FOR REDSHIFT").get(0)).contains("cannot read", "version 9");
    assertThat(text("'" + db.location("old") + "' FOR ATHENA").get(0))
        .contains("HoodieParquetRealtimeInputFormat", "`old`")
        .doesNotContain("cannot read");
    assertThat(text("old FOR REDSHIFT").get(0))
        .contains("only copy-on-write", "up to 0.11")
        .doesNotContain("Realtime");

    db.sql("INSERT INTO t VALUES (1, 1)");
    db.sql("ALTER TABLE t RENAME COLUMN v TO w");
    assertThat(text("t FOR ATHENA").get(0)).containsPattern("renamed, retyped or added again: .*w");
  }

  @Test
  void aStatementAddsAtMostAHundredPartitions() {
    db.sql("CREATE TABLE t USING hudi PARTITIONED BY (p) AS SELECT id, id AS p FROM range(102)");
    db.sql("ALTER TABLE t DROP PARTITION (p = 5)");

    assertThat(text("t FOR ATHENA"))
        .map(statement -> statement.lines().filter(line -> line.contains("PARTITION (")).count())
        .containsExactly(0L, 100L, 1L);
  }

  @Test
  void badArgumentsAreNamed() {
    db.sql("CREATE TABLE plain (id INT) USING parquet");
    String show = "SHOW CREATE EXTERNAL TABLE ";

    assertThat(db.error(show + "plain FOR ATHENA")).contains("HUDI_NOT_HUDI");
    assertThat(db.error(show + "missing FOR ATHENA")).contains("TABLE_OR_VIEW_NOT_FOUND");
    assertThat(db.error(show + "plain FOR oracle")).contains("ATHENA or REDSHIFT");
    assertThat(db.error(show + "plain FOR ATHENA AS x")).contains("a schema and a table");
    assertThat(db.error(show + "plain")).contains("PARSE_SYNTAX_ERROR", "FOR");
  }

  private List<String> text(String clauses) {
    return db.sql("SHOW CREATE EXTERNAL TABLE " + clauses).rows();
  }
}
