package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Enough commits for cleaning, archiving and the metadata table's compaction to run many times. */
@Tag("long")
class UpkeepTest {
  private static final int COMMITS = 60;
  private static final String CHECKPOINT = "deltastreamer.checkpoint.key";

  private final TestDatabase db = new TestDatabase();

  @ParameterizedTest
  @CsvSource({"cow, 9", "mor, 9", "cow, 6", "mor, 6"})
  void theTableStaysRightForBothWriters(String type, int version) throws IOException {
    db.sql(
        """
        CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', type='%s',
          'hoodie.write.table.version'='%d', 'hoodie.clean.commits.retained'='5')
        AS SELECT id, 0 AS n, id %% 3 AS p FROM range(6)
        """
            .formatted(type, version));
    Path location = db.location("t");
    StockHudi stock = StockHudi.current();
    String name = db.name() + ".t";
    stock.sql("CREATE DATABASE " + db.name());
    stock.sql(
        """
        CREATE TABLE %s USING hudi LOCATION '%s' TBLPROPERTIES ('hoodie.write.auto.upgrade'='false',
          'hoodie.write.table.version'='%d', 'hoodie.datasource.write.commitmeta.key.prefix'='deltastreamer.', '%s'='42')
        """
            .formatted(name, location, version, CHECKPOINT));
    stock.sql("UPDATE " + name + " SET n = 7 WHERE id = 2");
    assertThat(latestCheckpoint(location)).isEqualTo("42");
    String checkpointed = new TableFolder(location).commits().get(1);

    for (int commit = 1; commit <= COMMITS; commit++) {
      db.sql(
          commit % 15 == 0
              ? "INSERT OVERWRITE t PARTITION (p=1) VALUES (1, " + commit + ")"
              : "UPDATE t SET n = n + 1 WHERE id = 0");
    }

    assertThat(db.rows("SELECT * FROM t"))
        .containsExactly("0|56|0", "1|60|1", "2|7|2", "3|0|0", "5|0|2");
    TableHealth.assertSound(location);
    assertThat(new TableFolder(location).commits())
        .hasSizeLessThan(45)
        .doesNotContain(checkpointed);
    assertThat(new TableFolder(location).baseFiles()).hasSizeLessThan(20);
    HoodieTableMetaClient metadata = TableHealth.open(location.resolve(".hoodie/metadata"));
    assertThat(metadata.getCommitTimeline().filterCompletedInstants().getInstants())
        .as("compactions of the metadata table")
        .isNotEmpty();
    assertThat(metadata.getCommitsTimeline().countInstants()).isLessThan(COMMITS);
    assertThat(latestCheckpoint(location)).isEqualTo("42");
    stock.assertReadsSameRows(db, "t");

    stock.sql("REFRESH TABLE " + name);
    stock.sql("UPDATE " + name + " SET n = n + 1 WHERE n = 56");
    assertThat(db.rows("SELECT n FROM t WHERE id = 0")).containsExactly("57");
    assertThat(TableHealth.open(location).getTableConfig().getTableVersion().versionCode())
        .isEqualTo(version);
  }

  private static String latestCheckpoint(Path location) throws IOException {
    HoodieTimeline commits =
        TableHealth.open(location).getCommitsTimeline().filterCompletedInstants();
    return TimelineUtils.getCommitMetadata(commits.lastInstant().get(), commits)
        .getMetadata(CHECKPOINT);
  }
}
