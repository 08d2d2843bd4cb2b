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

  private static SqlEngine spark;

  private IcebergReader() {}

  public static Path jar() {
    try (Stream<Path> jars = Files.list(Path.of("target", "other-formats"))) {
      return jars.filter(jar -> jar.toString().contains("iceberg-spark")).findAny().orElseThrow();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** For a Spark that has the jar. */
  public static void setUp(SqlEngine engine, Path warehouse) {
    // Tables by path go through this catalog, which would otherwise be Hive's.
    String catalog = "SET spark.sql.catalog.default_iceberg";
    engine.sql(catalog + "=org.apache.iceberg.spark.SparkCatalog");
    engine.sql(catalog + ".type=hadoop");
    engine.sql("SET `spark.sql.catalog.default_iceberg.cache-enabled`=false");
    engine.sql(catalog + ".warehouse=" + warehouse);
  }

  /**
   * Runs a statement in which {@code reread} is the folder, or {@code folder#files} and the like.
   */
  public static synchronized QueryResult sql(Object location, String statement) {
    if (spark == null) {
      spark = StockHudi.withJars(List.of(TestClasspath.hudiBundle(), jar()));
      setUp(spark, ScratchFolders.create("iceberg"));
    }
    return sql(spark, location, statement);
  }

  public static QueryResult sql(SqlEngine engine, Object location, String statement) {
    engine.sql(
        "CREATE OR REPLACE TEMPORARY VIEW reread USING iceberg OPTIONS (path '" + location + "')");
    return engine.sql(statement);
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
