package io.hudisql.spark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Iceberg's Spark runtime, in a JVM without the product. {@code -Plong} fetches it for Spark 3.5.
 */
public final class IcebergReader {
  /** The entry for TBLPROPERTIES. */
  public static final String PROPERTY = "'hudi-sql.iceberg'='true'";

  private static final StockHudi SPARK = start();

  private IcebergReader() {}

  private static StockHudi start() {
    try (Stream<Path> jars = Files.list(Path.of("target", "other-formats"))) {
      Path runtime =
          jars.filter(jar -> jar.toString().contains("iceberg-spark")).findAny().orElseThrow();
      StockHudi spark = StockHudi.withJars(List.of(TestClasspath.hudiBundle(), runtime));
      // Tables by path go through this catalog, which would otherwise be Hive's.
      String catalog = "SET spark.sql.catalog.default_iceberg";
      spark.sql(catalog + "=org.apache.iceberg.spark.SparkCatalog");
      spark.sql(catalog + ".type=hadoop");
      spark.sql("SET `spark.sql.catalog.default_iceberg.cache-enabled`=false");
      spark.sql(catalog + ".warehouse=" + ScratchFolders.create("iceberg"));
      return spark;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * Runs a statement in which {@code reread} is the folder, or {@code folder#files} and the like.
   */
  public static synchronized QueryResult sql(Object location, String statement) {
    SPARK.sql(
        "CREATE OR REPLACE TEMPORARY VIEW reread USING iceberg OPTIONS (path '" + location + "')");
    return SPARK.sql(statement);
  }

  public static List<String> rows(Object location, String query) {
    return sql(location, query).sortedRows();
  }

  /** Checks that the table's folder gives the columns and rows that {@code engine} reads. */
  public static void assertReadsSameRows(SqlEngine engine, String table, String condition) {
    QueryResult expected = engine.sql("SELECT * FROM " + table + " WHERE " + condition);
    QueryResult read = sql(engine.location(table), "SELECT * FROM reread WHERE " + condition);
    assertThat(read.columns()).isEqualTo(expected.columns());
    RowAssertions.assertSameRows("Iceberg's reread of " + table, read.rows(), expected.rows());
  }
}
