package io.hudisql.spark.tables;

import static io.hudisql.spark.testing.RowAssertions.assertSameRows;

import io.hudisql.HudiSqlExtension;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.IcebergReader;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Trino's Hudi and Iceberg connectors read our tables. It needs Java 25, so bin/test-trino runs
 * this.
 */
@EnabledIfSystemProperty(named = "hudisql.trino.java", matches = ".+")
class TrinoTest {
  @Test
  void trinoReadsTheRowsOfEachStatement() throws Exception {
    try (S3Server server = new S3Server()) {
      OwnJvm.run(
          Scenario.class,
          S3Server.clientJars(),
          System.getProperty("hudisql.trino.java"),
          System.getProperty("hudisql.trino.classpath"),
          Path.of("src/test/trino/TrinoShell.java").toAbsolutePath().toString(),
          server.address().endpoint(),
          server.address().log().toString());
    }
  }

  static final class Scenario {
    private static final String ICEBERG = "iceberg.lake.t_iceberg";

    /** The statements that move the entry for Iceberg, or replace most of its files. */
    private static final String UPHEAVALS =
        "(CREATE( OR REPLACE)? TABLE|RESTORE|CALL|VACUUM|.* RENAME TO) .*";

    private final SqlEngine sql;
    private final SoftAssertions softly = new SoftAssertions();
    private final Process trino;

    /** Trino ends with its input, and so with this JVM. */
    private Scenario(String java, String classpathFile, String shell, S3Server.Address s3)
        throws IOException {
      Metastore metastore = new Metastore(s3.hadoopSettings());
      trino =
          new ProcessBuilder(
                  java,
                  "-Xmx2g",
                  "-XX:TieredStopAtLevel=1",
                  "-XX:ReservedCodeCacheSize=256m",
                  "-Duser.timezone=UTC",
                  "--add-modules=jdk.incubator.vector",
                  "-cp",
                  "@" + classpathFile,
                  shell,
                  metastore.uri(),
                  s3.endpoint())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      sql = OwnJvm.engine(metastore.spark().withExtensions(new HudiSqlExtension()).getOrCreate());
      sql.sql("CREATE DATABASE lake LOCATION '" + S3Server.BUCKET + "/db'");
      sql.sql("USE lake");
      sql.sql("SET hoodie.write.concurrency.mode=SINGLE_WRITER");
    }

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            try {
              new Scenario(
                      args[0], args[1], args[2], new S3Server.Address(args[3], Path.of(args[4])))
                  .run();
            } catch (IOException failure) {
              throw new UncheckedIOException(failure);
            }
          });
    }

    private void run() {
      tour("type='cow', " + IcebergReader.PROPERTY, "t");
      // Trino reads no logs.
      tour("type='mor', 'hoodie.write.table.version'='6'", "t_ro");
      changeWithoutRewriting();
      softly.assertAll();
    }

    private void tour(String properties, String name) {
      new StatementTour(sql, properties)
          .run(
              statement -> {
                compare(name, properties + ", after " + statement);
                if (properties.contains(IcebergReader.PROPERTY) && statement.matches(UPHEAVALS)) {
                  compare(ICEBERG, "After " + statement);
                }
              });
      sql.sql("DROP TABLE t");
    }

    /** What the Hudi connector cannot follow: logs, and files with earlier columns. */
    private void changeWithoutRewriting() {
      for (String statement :
          List.of(
              "CREATE TABLE t USING hudi PARTITIONED BY (days(d)) TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT id, 1 AS v, 'x' AS a, DATE '2024-01-01' AS d FROM range(9)",
              "ALTER TABLE t SET TBLPROPERTIES (" + IcebergReader.PROPERTY + ")",
              "ALTER TABLE t RENAME COLUMN a TO b",
              "ALTER TABLE t ADD COLUMN a STRING",
              "UPDATE t SET v = 2, a = 'y' WHERE id < 3",
              "DELETE FROM t WHERE id IN (2, 3)")) {
        sql.sql(statement);
        if (!statement.startsWith("CREATE")) {
          compare(ICEBERG, "After " + statement);
        }
      }
    }

    private void compare(String name, String context) {
      String ours = StatementTour.queryOfAllColumns(sql, name.equals(ICEBERG) ? "t" : name);
      String theirs = StatementTour.queryOfAllColumns(sql, name);
      softly.check(
          () ->
              Failures.withContext(
                  () -> context,
                  () ->
                      assertSameRows("Trino's rows of " + name, askTrino(theirs), sql.rows(ours))));
    }

    private List<String> askTrino(String query) {
      try {
        trino.outputWriter().write(query + "\n");
        trino.outputWriter().flush();
        List<String> rows = new ArrayList<>();
        while (true) {
          String line = trino.inputReader().readLine();
          if (line == null || line.startsWith("error ")) {
            throw new IllegalStateException("Trino failed: " + line);
          } else if (line.equals("done")) {
            return rows;
          } else if (line.startsWith("row ")) {
            rows.add(line.substring("row ".length()));
          }
        }
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
