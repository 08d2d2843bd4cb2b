package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.spark.ExecutorAllocationClient;
import org.apache.spark.sql.SparkSession;

/** Statements on a cluster that takes back each executor after an idle second. */
final class DynamicAllocationRun {
  private static final AtomicReference<Runnable> BEFORE_WRITING = new AtomicReference<>();
  private static final String MERGE =
      "MERGE INTO t USING (SELECT id %% %d AS id, 1L AS n FROM range(200)) s ON t.id = s.id"
          + " WHEN MATCHED THEN UPDATE SET n = t.n + s.n WHEN NOT MATCHED THEN INSERT *";

  private final SqlEngine sql;
  private final ExecutorAllocationClient cluster;

  private DynamicAllocationRun(SparkSession spark) {
    sql = statement -> QueryResult.of(spark.sql(statement));
    cluster = (ExecutorAllocationClient) spark.sparkContext().schedulerBackend();
  }

  public static void main(String[] args) {
    int status = 1;
    try (SparkSession spark =
        ClusterRun.onCluster(PausingFiles.class)
            .config("spark.dynamicAllocation.enabled", true)
            .config("spark.dynamicAllocation.maxExecutors", 1)
            .config("spark.dynamicAllocation.executorIdleTimeout", "1s")
            .config("spark.dynamicAllocation.shuffleTracking.timeout", "1s")
            // The cleaner would free what a statement forgot, after a garbage collection.
            .config("spark.cleaner.referenceTracking", false)
            .getOrCreate()) {
      new DynamicAllocationRun(spark).run();
      status = 0;
    } catch (Exception | AssertionError failure) {
      System.err.println(Failures.describe(failure));
    }
    System.exit(status);
  }

  private void run() {
    sql.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT id, 0L AS n FROM range(100)");
    assertMergeRetries(0, () -> pause(3000));
    assertMergeRetries(1, this::loseExecutors);
    assertThat(sql.rows("SELECT count(*), sum(n) FROM t")).containsExactly("200|400");
    assertThat(sql.error(MERGE.formatted(10))).contains("MERGE_CARDINALITY_VIOLATION");
    awaitNoExecutors();
    TableHealth.assertSound(Path.of("warehouse", "t").toAbsolutePath());
  }

  private void assertMergeRetries(int retries, Runnable beforeWriting) {
    BEFORE_WRITING.set(beforeWriting);
    sql.sql(MERGE.formatted(200));
    assertThat(BEFORE_WRITING).hasNullValue();
    assertThat(sql.rows("DESCRIBE HISTORY t LIMIT 1").get(0))
        .containsPattern("retries\\W+" + retries);
  }

  private void loseExecutors() {
    cluster.killExecutors(cluster.getExecutorIds(), false, false, true);
    awaitNoExecutors();
  }

  private void awaitNoExecutors() {
    for (int tries = 0; tries < 600 && cluster.getExecutorIds().nonEmpty(); tries++) {
      pause(100);
    }
    assertThat(cluster.getExecutorIds().size()).as("the executors that are held").isZero();
  }

  private static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The driver begins a commit once the changes are staged, and before a task writes. */
  public static final class PausingFiles extends LocalFileSystem {
    @Override
    public boolean rename(org.apache.hadoop.fs.Path draft, org.apache.hadoop.fs.Path path)
        throws IOException {
      Runnable action = path.getName().contains("inflight") ? BEFORE_WRITING.getAndSet(null) : null;
      if (action != null) {
        action.run();
      }
      return super.rename(draft, path);
    }
  }
}
