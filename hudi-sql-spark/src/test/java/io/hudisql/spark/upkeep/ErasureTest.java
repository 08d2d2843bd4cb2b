package io.hudisql.spark.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ErasureTest {
  /** The extremes of their columns, so that statistics and key ranges hold them too. */
  private static final List<String> SECRETS =
      List.of("zq-secret-key", "aq-secret-name", "zz-overwritten", "lonely-secret");

  private final TestDatabase database = new TestDatabase();

  @OnBothTableTypes
  void leavesNoTraceInFilesStatisticsOrChangeData(TableType type) throws IOException {
    create(type.property() + ", 'hoodie.table.cdc.enabled'='true'");

    assertThat(deleteAndErase())
        .anyMatch(file -> file.endsWith(".parquet"))
        .anyMatch(file -> file.contains("column_stats"))
        .anyMatch(file -> file.contains("partition_stats"))
        .anyMatch(file -> file.endsWith(".cdc") || file.startsWith("p=x/."));
  }

  @Test
  void leavesNoTraceInIcebergMetadata() throws IOException {
    create("type='mor', 'hudi-sql.iceberg'='true'");
    assertThat(deleteAndErase())
        .anyMatch(file -> file.matches("metadata/.*avro"))
        .anyMatch(file -> file.startsWith("metadata/rows/"));
  }

  @Tag("long")
  @OnBothTableTypes
  void leavesNoTraceInRowIndexes(TableType type) throws IOException {
    create(type.property() + ", 'hoodie.metadata.index.bloom.filter.enable'='true'");
    database.sql("CREATE INDEX record_index ON t (id)");
    database.sql("CREATE INDEX by_name ON t (name)");
    database.sql("CREATE INDEX lowered ON t USING column_stats (name) OPTIONS (expr = 'lower')");

    assertThat(deleteAndErase())
        .anyMatch(file -> file.contains("record_index"))
        .anyMatch(file -> file.contains("by_name"));
    assertThat(database.rows("SHOW INDEXES FROM t")).hasSize(6);
  }

  @Tag("long")
  @OnBothTableTypes
  void leavesNoTraceInAVersionSixTable(TableType type) throws IOException {
    create(
        type.property()
            + ", 'hoodie.write.table.version'='6', 'hoodie.metadata.index.column.stats.enable'='true'");

    assertThat(deleteAndErase()).isNotEmpty();
  }

  @Tag("long")
  @OnBothTableTypes
  void leavesNoTraceUnderAColumnsEarlierName(TableType type) throws IOException {
    create(type.property());
    database.sql("ALTER TABLE t RENAME COLUMN name TO alias");
    database.sql("ALTER TABLE t RENAME COLUMN note TO name");
    database.sql("ALTER TABLE t RENAME COLUMN name TO note");

    assertThat(deleteAndErase()).isNotEmpty();
  }

  private void create(String properties) {
    database.sql(
        "CREATE TABLE t (id STRING, name STRING, note STRING, p STRING) USING hudi PARTITIONED BY (p)"
            + " TBLPROPERTIES (primaryKey='id', "
            + properties
            + ")");
    database.sql(
        """
        INSERT INTO t SELECT concat('k', id), concat('name', id % 5), 'note', 'x' FROM range(200)
        UNION ALL VALUES ('zq-secret-key', 'aq-secret-name', 'note', 'x'),
          ('kept', 'name', 'zz-overwritten', 'z'), ('k', 'lonely-secret', 'note', 'y')
        """);
  }

  /** Returns the files that held a secret between DELETE and VACUUM. */
  private List<String> deleteAndErase() throws IOException {
    database.sql("UPDATE t SET note = 'new' WHERE id IN ('zq-secret-key', 'kept')");
    database.sql("DELETE FROM t WHERE id = 'zq-secret-key'");
    database.sql("DELETE FROM t WHERE p = 'y'");
    List<String> rows = database.rows("SELECT *, _hoodie_commit_time FROM t");
    Path folder = database.location("t");
    List<String> before = new ArrayList<>();
    for (String secret : SECRETS) {
      List<String> files = Traces.of(secret, folder);
      assertThat(files).as(secret).isNotEmpty();
      before.addAll(files);
    }

    assertThat(database.rows("VACUUM t RETAIN 0 HOURS").get(0))
        .endsWith("|the timeline still names the paths of emptied partitions");

    for (String secret : SECRETS) {
      assertThat(Traces.of(secret, folder)).as(secret).isEmpty();
    }
    assertThat(folder.resolve("p=y")).doesNotExist();
    assertThat(database.rows("SELECT *, _hoodie_commit_time FROM t")).hasSize(201).isEqualTo(rows);
    database.sql("INSERT INTO t VALUES ('back', 'name', 'note', 'y')");
    StockHudi.current().assertReadsSameRows(database, "t");
    return before;
  }
}
