package io.hudisql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtherDialectsTest {
  /** A caret marks where the error points. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          create materialized view d.`v w` ^as select 1                                 | expected USING hudi
          CREATE MATERIALIZED VIEW IF NOT EXISTS v ^COMMENT 'c' USING hudi AS SELECT 1  | expected USING hudi
          CREATE MATERIALIZED VIEW IDENTIFIER(:v) (PRIMARY KEY (a)) ^AS SELECT 1        | expected USING hudi
          CREATE OR REPLACE MATERIALIZED VIEW v ^(a, b) USING hudi AS SELECT 1, 2       | name them there
          CREATE MATERIALIZED VIEW v USING hudi ^SCHEDULE EVERY 1 HOUR AS SELECT 1      | your scheduler
          CREATE ^OR REFRESH MATERIALIZED VIEW v AS SELECT 1                            | and later REFRESH
          CREATE ^DYNAMIC TABLE v TARGET_LAG = '1 hour' AS SELECT 1                     | and later REFRESH
          CREATE ^OR REFRESH STREAMING TABLE t AS SELECT 1                              | read_new
          ^ALTER MATERIALIZED VIEW d.v REFRESH                                          | write REFRESH MATERIALIZED
          EXPLAIN ^REFRESH VIEW v                                                       | write REFRESH MATERIALIZED
          ALTER ^MATERIALIZED VIEW v RENAME TO w                                        | write TABLE
          DESCRIBE ^MATERIALIZED VIEW v                                                 | write TABLE
          SHOW CREATE ^VIEW v                                                           | SHOW CREATE TABLE
          CREATE TABLE c CLONE d.t ^AT (OFFSET => -60)                                  | VERSION AS OF
          CREATE TABLE c ^(PRIMARY KEY (id)) CLONE t USING hudi                         | right after
          CREATE TABLE c DEEP CLONE ^'/lake/t'                                          | format before its path
          CREATE TABLE c CLONE t VERSION AS OF ^:v                                      | TIMESTAMP AS OF
          COPY INTO t ^(a, b) FROM '/in' FILEFORMAT = CSV                               | in a query
          COPY INTO t FROM '/in' ^FILE_FORMAT = (TYPE = CSV)                            | FILEFORMAT
          COPY INTO t FROM (SELECT a FROM '/in') FILEFORMAT = CSV ^ON_ERROR = CONTINUE  | rejectsTable
          COPY INTO t FROM '/in' FILEFORMAT = CSV ^VALIDATE ALL                         | DRY RUN
          COPY INTO t FROM '/in' FILEFORMAT = CSV ^FORCE = TRUE                         | force = true
          ^DRY RUN VACUUM t                                                             | at the end
          ^REORG TABLE t APPLY (PURGE)                                                  | RETAIN 0 HOURS
          ^FSCK REPAIR TABLE t                                                          | CHECK TABLE
          MSCK REPAIR TABLE t ^SYNC METADATA                                            | leave this out
          """)
  void saysWhatToWrite(String marked, String advice) {
    SqlSyntaxException error = OtherDialects.explain(marked.replace("^", ""), 1, 0).orElseThrow();

    assertThat(error.problem()).contains(advice);
    assertThat(error.position().offset()).isEqualTo(marked.indexOf('^'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "(",
        "CREATE MATERIALIZED VIEW IF NOT EXISTS d.schedule USING parquet AS SELECT schedule FROM",
        "CREATE MATERIALIZED VIEW v (PRIMARY KEY (a)) USING hudi COMMENT ' SCHEDULE ' AS SELECT",
        "CREATE TABLE c USING parquet DEEP CLONE clone WHERE",
        "CREATE TABLE c AS SELECT 1 FROM clone 'x'",
        "COPY INTO validate FROM (SELECT on_error FROM '/in') FILEFORMAT"
      })
  void knowsNothingOfOtherMistakes(String sql) {
    assertThat(OtherDialects.explain(sql, 1, 0)).isEmpty();
  }

  @Test
  void leavesTheErrorOfAParserThatKnowsThePhrase() {
    assertThat(OtherDialects.explain("CREATE MATERIALIZED VIEW v AS\n  SELEC 1", 2, 2)).isEmpty();
  }
}
