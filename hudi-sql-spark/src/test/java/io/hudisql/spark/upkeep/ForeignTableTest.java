package io.hudisql.spark.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** History and upkeep of tables that stock Hudi wrote. */
@Tag("long")
class ForeignTableTest {
  private final TestDatabase database = new TestDatabase();
  private final StockHudi stock = StockHudi.current();
  private final Path folder = database.folder().resolve("t");
  private final String theirs = "foreign_" + database.name();

  @OnBothTableTypes
  void isCheckedUndoneAndErased(TableType type) throws IOException {
    create("primaryKey='id', " + type.property());
    stock.sql(
        "INSERT INTO " + theirs + " VALUES (1, 'a'), (2, 'b'), (2, 'twin'), (3, 'zq-secret')");
    stock.sql("UPDATE " + theirs + " SET v = 'oops' WHERE id = 1");
    database.sql("CREATE TABLE t USING hudi LOCATION '" + folder + "'");
    String update = database.version("t");
    List<Path> files = files();

    assertThat(database.rows("CHECK TABLE t"))
        .anyMatch(row -> row.startsWith("duplicate_keys|problem|1 key(s)"))
        .anyMatch(row -> row.startsWith("key_encoding|ok"))
        .anyMatch(row -> row.startsWith("index|warning"))
        .anyMatch(row -> row.startsWith("lock|warning"));
    assertThat(database.rows("DRY RUN DELETE FROM t WHERE id = 2")).containsExactly("2|0|2|0|0");
    assertThat(files()).isEqualTo(files);
    assertThat(database.rows("VACUUM t").get(0)).startsWith("0|").contains("declares no retention");
    assertThat(database.error("CALL run_clean('t')")).contains("declares no retention");

    database.sql("DELETE FROM t WHERE id = 3");
    assertThat(database.rows("REVERT COMMIT " + update + " ON t")).containsExactly("1|1|0|0|0");
    database.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(Traces.of("zq-secret", folder)).isEmpty();
    stock.sql("INSERT INTO " + theirs + " VALUES (4, 'd')");
    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|a", "2|b", "2|twin", "4|d");
    stock.assertReadsSameRows(database, "t");
  }

  @Test
  void checkNamesAFeatureThatCannotBeRead() {
    create("primaryKey='id', 'hoodie.table.base.file.format'='ORC'");

    assertThat(database.rows("CHECK TABLE hudi.`" + folder + "`"))
        .anyMatch(row -> row.startsWith("features|problem") && row.contains("ORC"));
  }

  @Test
  void checkFindsNullOrderingValues() {
    create("primaryKey='id', orderingFields='v'");
    stock.sql("INSERT INTO " + theirs + " VALUES (1, 'a')");
    database.sql("CREATE TABLE t USING hudi LOCATION '" + folder + "'");
    stock.sql("ALTER TABLE " + theirs + " ADD COLUMNS (later INT)");
    Properties ordering = new Properties();
    ordering.setProperty("hoodie.table.ordering.fields", "later");
    HoodieTableConfig.update(
        new HoodieHadoopStorage(folder.toString(), new Configuration()),
        new StoragePath(folder + "/.hoodie"),
        ordering);

    assertThat(database.rows("CHECK TABLE t"))
        .contains(
            "null_ordering_values|problem|1 row(s) have a NULL ordering value, such as key 1");
  }

  private void create(String properties) {
    stock.sql(
        "CREATE TABLE %s (id INT, v STRING) USING hudi LOCATION '%s' TBLPROPERTIES (%s)"
            .formatted(theirs, folder, properties));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted().toList();
    }
  }
}
