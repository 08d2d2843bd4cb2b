package io.hudisql.spark.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.spark.testing.TestDatabase;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CreateDatabaseEvent;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Only DROP TABLE deletes a managed table's folder, whoever else drops its entry. */
class SaveAsTableGuardTest {
  private final TestDatabase db = new TestDatabase();
  private Path folder;

  @BeforeEach
  void createTable() {
    db.sql("CREATE TABLE t USING hudi AS SELECT 1 AS id");
    folder = db.location("t");
  }

  @Test
  void aDropByAnyOtherCallerSparesTheFolder() {
    db.spark().sessionState().catalog().dropTable(TableIdentifier.apply("t"), false, false);
    assertThat(db.rows("SELECT * FROM hudi.`" + folder + "`")).containsExactly("1");

    db.sql("CREATE TABLE u USING hudi AS SELECT 1 AS id");
    Path other = db.location("u");
    db.sql("DROP TABLE u");
    assertThat(other).doesNotExist();
  }

  @Test
  void aCatalogThatCannotSpareTheFolderDropsNothing() {
    ExternalCatalogWithListener catalog =
        guarded(
            new InMemoryCatalog(new SparkConf(), new Configuration()) {
              @Override
              public synchronized void alterTable(CatalogTable entry) {
                throw new IllegalStateException("The metastore is away");
              }
            });
    assertThatThrownBy(() -> catalog.dropTable(db.name(), "t", true, false))
        .hasMessageContaining("The metastore is away");
    assertThat(catalog.tableExists(db.name(), "t")).isTrue();
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void theGuardReturnsAfterACancellation() {
    ExternalCatalogWithListener catalog =
        guarded(new InMemoryCatalog(new SparkConf(), new Configuration()));
    Thread.currentThread().interrupt();
    catalog.postToAll(new CreateDatabaseEvent("other"));
    assertThat(catalog.listeners()).isEmpty();
    SaveAsTableGuard.install(catalog);
    catalog.dropTable(db.name(), "t", true, false);
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1");
  }

  /** A catalog of this test's own, with the table's entry. */
  private ExternalCatalogWithListener guarded(ExternalCatalog empty) {
    ExternalCatalog shared = db.spark().sharedState().externalCatalog();
    empty.createDatabase(shared.getDatabase(db.name()), false);
    empty.createTable(shared.getTable(db.name(), "t"), false);
    ExternalCatalogWithListener catalog = new ExternalCatalogWithListener(empty);
    SaveAsTableGuard.install(catalog);
    return catalog;
  }
}
