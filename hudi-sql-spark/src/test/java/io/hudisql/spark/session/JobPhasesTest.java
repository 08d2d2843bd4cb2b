package io.hudisql.spark.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a notebook's progress bars and Spark's UI say of a statement's jobs. */
class JobPhasesTest {
  private static final String DESCRIPTION = "spark.job.description";
  private static final String USERS = "the user's own words";

  private final TestDatabase db = new TestDatabase();
  private final SparkContext spark = db.spark().sparkContext();
  private final Set<String> descriptions = Collections.synchronizedSet(new LinkedHashSet<>());
  private final SparkListener listener =
      new SparkListener() {
        @Override
        public void onJobStart(SparkListenerJobStart job) {
          if (db.name().equals(job.properties().getProperty("spark.jobGroup.id"))) {
            descriptions.add(job.properties().getProperty(DESCRIPTION, "none"));
          }
        }
      };

  @BeforeEach
  void listen() {
    spark.addSparkListener(listener);
    spark.setJobGroup(db.name(), USERS, false);
  }

  @AfterEach
  void stopListening() {
    spark.clearJobGroup();
    spark.removeSparkListener(listener);
  }

  @Test
  void eachJobNamesItsStatementAndPhase() throws TimeoutException {
    assertThat(
            jobsOf(
                "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT id, 0 AS n FROM range(4)"))
        .containsExactly(
            "CREATE TABLE AS SELECT t: finding the rows to change",
            "CREATE TABLE AS SELECT t: writing files");
    assertThat(
            jobsOf(
                "MERGE INTO t USING (SELECT * FROM range(2)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1"))
        .containsExactly("MERGE t: finding the rows to change", "MERGE t: writing files");
    String merge = db.version("t");
    db.sql("UPDATE t SET n = 1 WHERE id = 3");
    assertThat(jobsOf("REVERT COMMIT " + merge + " ON t"))
        .startsWith("REVERT COMMIT t: comparing versions")
        .endsWith("REVERT COMMIT t: writing files");
    assertThat(jobsOf("DRY RUN UPDATE t SET n = 2"))
        .containsExactly("UPDATE t: counting the rows that it would change");
    assertThat(jobsOf("RUN COMPACTION ON t")).containsExactly("RUN COMPACTION t: compacting");
    assertThat(jobsOf("OPTIMIZE t ZORDER BY n")).containsExactly("OPTIMIZE t: rewriting files");
    assertThat(jobsOf("CHECK TABLE t"))
        .containsExactly("CHECK TABLE t: checking files", "CHECK TABLE t: checking keys");
    assertThat(jobsOf("ALTER TABLE t ADD CONSTRAINT c CHECK (n + id < 9)"))
        .containsExactly("ADD CONSTRAINT t: checking the stored rows");
  }

  @Test
  void hudisOwnJobsAreNamedAlike() throws TimeoutException {
    db.sql("CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT id FROM range(4)");

    assertThat(jobsOf("CREATE INDEX record_index ON t (id)"))
        .hasSizeGreaterThan(1)
        .allMatch(description -> description.startsWith("CREATE INDEX t: "));
  }

  @Test
  void aFailedStatementLeavesTheThreadAsItWas() {
    db.sql("CREATE TABLE t (id INT NOT NULL) USING hudi");

    db.error("INSERT INTO t VALUES (NULL)");

    assertThat(spark.getLocalProperty(DESCRIPTION)).isEqualTo(USERS);
    assertThat(spark.getJobTags().size()).isZero();
  }

  private List<String> jobsOf(String statement) throws TimeoutException {
    spark.listenerBus().waitUntilEmpty(60_000);
    descriptions.clear();
    db.spark().sql(statement);
    spark.listenerBus().waitUntilEmpty(60_000);
    assertThat(spark.getLocalProperty(DESCRIPTION)).isEqualTo(USERS);
    return descriptions.stream().map(text -> text.replace(db.name() + ".", "")).toList();
  }
}
