package io.hudisql.spark.tables;

import static io.hudisql.spark.testing.RowAssertions.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.HudiSqlExtension;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.SqlEngine;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hive reads our tables through Hudi's input formats, as the metastore's entries tell it to. */
@Tag("long")
class HiveReaderTest {
  @Test
  void hiveReadsTheRowsOfEachStatement() throws Exception {
    OwnJvm.run(Scenario.class, List.of());
  }

  static final class Scenario {
    private static final String NEWER_READER = "hoodie.file.group.reader.enabled";

    private final Metastore metastore = new Metastore();
    private final SqlEngine sql =
        OwnJvm.engine(metastore.spark().withExtensions(new HudiSqlExtension()).getOrCreate());
    private final HiveClientSession hive = new HiveClientSession(metastore);
    private final SoftAssertions softly = new SoftAssertions();

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            Scenario scenario = new Scenario();
            scenario.softly.check(
                () -> Failures.withContext(() -> "Athena's text", scenario::athenasText));
            scenario.tour("type='mor'", "t_rt", "t_ro");
            scenario.tour("type='cow'", "t");
            scenario.tour("type='mor', 'hoodie.write.table.version'='6'", "t");
            scenario.softly.assertAll();
          });
    }

    private void tour(String properties, String... names) {
      hive.set(NEWER_READER, "true");
      AtomicBoolean columnsChanged = new AtomicBoolean();
      new StatementTour(sql, properties)
          .run(
              statement -> {
                if (statement.contains("ADD COLUMN")) {
                  // Hudi's newer reader fails on a file that lacks a column. So does its older one
                  // where a query reads a timestamp.
                  hive.set(NEWER_READER, "false");
                  columnsChanged.set(true);
                }
                for (String name : names) {
                  String query =
                      StatementTour.queryOfAllColumns(sql, name)
                          .replace(", seen", columnsChanged.get() ? "" : ", seen");
                  softly.check(
                      () ->
                          Failures.withContext(
                              () -> properties + ", " + name + " after " + statement,
                              () ->
                                  assertSameRows(
                                      "Hive's rows", hive.rows(query), sql.rows(query))));
                }
              });
      sql.sql("DROP TABLE t");
    }

    /** Athena's DDL is Hive's. */
    private void athenasText() {
      sql.sql(
          "CREATE TABLE odd (id INT, `from` STRUCT<`order`: INT>, p STRING, n INT) USING hudi PARTITIONED BY (p, n) TBLPROPERTIES (primaryKey='id', type='mor')");
      sql.sql(
          """
          INSERT INTO odd SELECT id, named_struct('order', id), p, id FROM VALUES
            (1, "O'Brien"), (2, 'a/b=c%d;'), (3, NULL), (4, "x') LOCATION '/elsewhere"), (5, '"'),
            (6, '\\\\\\'"); DROP TABLE odd; --') AS given(id, p)""");
      sql.sql("UPDATE odd SET `from` = named_struct('order', 0) WHERE id = 1");
      List<String> statements =
          sql.sql("SHOW CREATE EXTERNAL TABLE odd FOR ATHENA AS default.told").rows().stream()
              .map(statement -> statement.replaceFirst(";$", ""))
              .toList();
      assertThat(statements).hasSize(3);
      statements.subList(0, 2).forEach(hive::sql);
      assertThat(hive.error(statements.get(2))).contains("reserved substring");

      String query = "SELECT id, `from`, IF(id = 6, '', p), n FROM %s WHERE id <> 3";
      assertSameRows(
          "Hive's rows", hive.rows(query.formatted("told")), sql.rows(query.formatted("odd")));
      assertThat(hive.rows("SELECT id FROM told WHERE p = \"O'Brien\"")).containsExactly("1");
    }
  }
}
