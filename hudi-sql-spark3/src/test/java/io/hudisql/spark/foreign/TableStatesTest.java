package io.hudisql.spark.foreign;

import static io.hudisql.spark.foreign.Release.V1_2;
import static io.hudisql.spark.testing.TableType.COW;
import static io.hudisql.spark.testing.TableType.MOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.CompactionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What other writers leave in a table: duplicates, planned services, and features that we refuse.
 */
@Tag("long")
class TableStatesTest {
  private final TestDatabase db = new TestDatabase();

  private Workout workout(Job job) {
    return new Workout(job.withoutMetadataTable(), db, db.folder());
  }

  @OnBothTableTypes
  void duplicateKeysAreOrdinaryRows(TableType type) {
    Job job = new Job(V1_2, type, "duplicates").withRowWriter();
    Workout workout = workout(job);
    job.fill(
        db.folder(),
        workout.rows("(1, 1, 'x', 'a'), (1, 2, 'y', 'a'), (2, 1, 'x', 'a'), (2, 2, 'y', 'a')"));
    job.register(db, db.folder());
    db.sql("UPDATE t SET v = 'z' WHERE n = 1 AND v = 'y'");
    db.sql("INSERT INTO t BY NAME " + workout.rows("(2, 3, 'one', 'a')"));
    assertThat(db.rows("SELECT n, v FROM t")).containsExactly("1|x", "1|z", "2|one");
    workout.assertStockReadsTheSame();
  }

  /** Only the task that writes the group finds that a log cannot say the change. */
  @Test
  void aPlannedCompactionOfDuplicateKeysRunsBeforeTheyChange() {
    Job job = new Job(V1_2, MOR, "planned duplicates").withRowWriter();
    Workout workout = workout(job);
    String rows = workout.rows("(1, 1, 'x', 'a'), (1, 2, 'y', 'a'), (2, 1, 'x', 'a')");
    job.fill(db.folder(), "SELECT /*+ COALESCE(1) */ * FROM (" + rows + ")");
    job.upsert(db.folder(), workout.rows("(2, 2, 'logged', 'a')"));
    job.register(db, db.folder());
    assertThat(db.rows("SCHEDULE COMPACTION ON t")).hasSize(1);
    db.sql("UPDATE t SET v = 'z' WHERE v = 'y'");
    assertThat(CompactionUtils.getAllPendingCompactionOperations(table())).isEmpty();
    assertThat(db.rows("SELECT n, v FROM t")).containsExactly("1|x", "1|z", "2|logged");
  }

  @ParameterizedTest
  @EnumSource(names = {"V0_15", "V1_2"})
  void pendingCompaction(Release release) throws Exception {
    Job job =
        new Job(release, MOR, "pending compaction")
            .with("hoodie.compact.schedule.inline", "true")
            .with("hoodie.compact.inline.max.delta.commits", "2");
    Workout workout = new Workout(job, db, db.folder()).filledByStock();
    assertThat(CompactionUtils.getAllPendingCompactionOperations(table())).isNotEmpty();
    db.sql("UPDATE t SET ts = 12 WHERE n = 1");
    assertThat(CompactionUtils.getAllPendingCompactionOperations(table()))
        .as("a log leaves the plan alone")
        .isNotEmpty();
    workout.assertStockReadsTheSame();
    workout.run();
  }

  @Test
  void pendingClustering() {
    Job job =
        new Job(V1_2, COW, "pending clustering")
            .with("hoodie.copyonwrite.insert.auto.split", "false")
            .with("hoodie.copyonwrite.insert.split.size", "2")
            .with("hoodie.clustering.schedule.inline", "true")
            .with("hoodie.clustering.async.max.commits", "1");
    Workout workout = workout(job).filledByStock();
    assertThat(ClusteringUtils.getAllFileGroupsInPendingClusteringPlans(table())).isNotEmpty();
    assertThat(db.error("UPDATE t SET v = 'x' WHERE n = 1")).contains("pending clustering");
    db.sql("INSERT INTO t BY NAME " + workout.rows("(11, 1, 'new', 'a')"));
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("11");
    workout.assertStockReadsTheSame();
  }

  private HoodieTableMetaClient table() {
    return new MetadataAudit(db.folder()).table();
  }

  @Test
  void changelogRowsThatRetractAreDeletes() throws IOException {
    Job job = new Job(V1_2, MOR, "changelog");
    workout(job).filledByStock();
    Changelog.retract(db.folder(), "1");
    assertThat(db.rows("SELECT n FROM t WHERE n < 3")).containsExactly("2");
  }

  @Test
  void undeclaredBucketsFailEvenInANewPartition() {
    Job job =
        new Job(V1_2, COW, "buckets")
            .with("hoodie.index.type", "BUCKET")
            .with("hoodie.bucket.index.num.buckets", "2");
    Workout workout = workout(job).filledByStock();
    assertThat(db.error("INSERT INTO t BY NAME " + workout.rows("(11, 1, 'new', 'z')")))
        .contains("HUDI_UNDECLARED_INDEX", "hoodie.index.type=BUCKET");
  }

  @Test
  void flinksTracesFailAWriteUntilAnIndexIsDeclared() throws IOException {
    workout(new Job(V1_2, COW, "flink")).filledByStock();
    Files.createDirectories(db.folder().resolve(".hoodie/.aux/ckp_meta"));
    assertThat(db.error("DELETE FROM t WHERE n = 1")).contains("HUDI_UNDECLARED_INDEX", "Flink");
    db.sql("SET hoodie.index.type=GLOBAL_SIMPLE");
    db.sql("DELETE FROM t WHERE n = 1");
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("9");
  }

  @Test
  void timestampPartitionsTakeChangesButNoNewRows() {
    Workout workout =
        workout(new Job(V1_2, COW, "timestamp partitions").writing("partitionpath.field", "at"))
            .filledByStock();
    db.sql("INSERT INTO t BY NAME " + workout.rows("(1, 20, 'upserted', 'a')"));
    assertThat(db.error("INSERT INTO t BY NAME " + workout.rows("(11, 1, 'new', 'a')")))
        .contains("HUDI_UNSUPPORTED_FEATURE", "timestamp partition column at");
    assertThat(db.rows("SELECT n FROM t WHERE v = 'upserted'")).containsExactly("1");
  }

  @Test
  void orcIsReadButNotWritten() {
    Job job =
        new Job(V1_2, COW, "orc")
            .with("hoodie.table.base.file.format", "ORC")
            .with("hoodie.base.file.format", "ORC")
            .withoutMetadataTable();
    job.fill(db.folder(), "SELECT 1 id, 1 ts, 'a' part");
    job.register(db, db.folder());
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|1|a");
    assertWritesAreRefused("ORC base files");
  }

  @Test
  void bootstrappedTableIsReadButNotWritten() {
    String source = db.folder().resolve("source").toString();
    db.spark().sql("SELECT 1 id, 1 ts, 'a' part").write().parquet(source);
    Job job =
        new Job(V1_2, COW, "bootstrap")
            .withGenerator("Nonpartitioned")
            .writing("partitionpath.field", "")
            .with("hoodie.bootstrap.base.path", source)
            .withoutMetadataTable();
    job.write(db.folder().resolve("t"), "bootstrap", "SELECT 1 id, 1 ts, 'a' part WHERE false");
    job.register(db, db.folder().resolve("t"));
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|1|a");
    assertWritesAreRefused("bootstrapped files");
  }

  private void assertWritesAreRefused(String feature) {
    for (String statement :
        List.of(
            "INSERT INTO t VALUES (2, 1, 'a')",
            "INSERT OVERWRITE t VALUES (2, 1, 'a')",
            "UPDATE t SET ts = 2",
            "DELETE FROM t")) {
      assertThat(db.error(statement)).contains("HUDI_UNSUPPORTED_FEATURE", feature);
    }
  }
}
