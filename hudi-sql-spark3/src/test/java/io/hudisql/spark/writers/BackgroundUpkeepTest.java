package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.HudiSqlExtension;
import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.table.storage.Background;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On an object store, upkeep runs after its statement has returned. */
class BackgroundUpkeepTest {
  private static final String COMPACTING = ", 'hoodie.metadata.compact.max.delta.commits'='4'";

  private final TestDatabase db = new TestDatabase();
  private final Path folder = db.folder().resolve("t");
  private volatile WatchedStore.Watcher watcher = (method, path) -> {};
  private final String location =
      WatchedStore.locate(db.spark(), folder, (method, path) -> watcher.on(method, path));

  private static String creation(String location, String properties) {
    return "CREATE TABLE t USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id'%s) AS SELECT 1 AS id, 0 AS n"
        .formatted(location, properties);
  }

  private void update(int times) {
    for (int i = 0; i < times; i++) {
      db.sql("UPDATE t SET n = n + 1");
    }
  }

  private void finishUpkeep() throws IOException {
    Background.finish(new org.apache.hadoop.fs.Path(location));
  }

  private String[] heartbeats() {
    return folder.resolve(".hoodie/.heartbeat").toFile().list();
  }

  private String[] metadataCompactions() {
    return folder
        .resolve(".hoodie/metadata/.hoodie/timeline")
        .toFile()
        .list((unused, name) -> name.endsWith(".commit"));
  }

  private static boolean isUpkeep() {
    return Thread.currentThread().getName().equals("hudi-sql-upkeep");
  }

  @Test
  void noStatementWaitsForTheSweep() throws IOException {
    db.sql(creation(location, ""));
    CompletableFuture<Boolean> mayDelete = new CompletableFuture<>();
    watcher =
        (method, path) -> {
          if (method.equals("DELETE")) {
            mayDelete.orTimeout(1, TimeUnit.MINUTES).join();
          }
        };
    update(10);
    assertThat(mayDelete.complete(true)).isTrue();
    finishUpkeep();
    assertThat(heartbeats()).hasSize(1);
    assertThat(folder.resolve(".hoodie/hudi-sql").toFile().list()).hasSizeLessThan(6);
    assertThat(db.rows("SELECT n FROM t")).containsExactly("10");
    TableHealth.assertSound(folder);
  }

  @Test
  void servicesRunInTheBackground() throws IOException {
    Set<Boolean> inBackground = ConcurrentHashMap.newKeySet();
    watcher =
        (method, path) -> {
          if (method.equals("PUT") && path.matches(".*\\.(clean|compaction)\\.requested")) {
            inBackground.add(isUpkeep());
          }
        };
    db.sql(creation(location, COMPACTING + ", 'hoodie.clean.commits.retained'='2'"));
    for (int i = 0; i < 5; i++) {
      update(1);
      finishUpkeep();
    }
    assertThat(inBackground).containsExactly(true);
    assertThat(metadataCompactions()).isNotEmpty();
    assertThat(new TableFolder(folder).baseFiles()).hasSize(3);
    TableHealth.assertSound(folder);
  }

  @Test
  @Tag("long")
  void writesThatNeverPauseLetUpkeepIn() throws IOException {
    db.sql(creation(location, COMPACTING + ", 'hoodie.clean.commits.retained'='2'"));
    update(40);
    assertThat(metadataCompactions()).isNotEmpty();
    assertThat(new TableFolder(folder).baseFiles()).hasSizeLessThan(35);
    finishUpkeep();
    assertThat(db.rows("SELECT n FROM t")).containsExactly("40");
    TableHealth.assertSound(folder);
  }

  @Test
  @Tag("long")
  void aStatementMakesUpForRoundsThatWereCutShort() throws IOException {
    db.sql(creation(location, ""));
    watcher =
        (method, path) -> {
          if (isUpkeep()) {
            throw new IOException("Injected failure");
          }
        };
    for (int commits = 1; commits < 40 && metadataCompactions().length == 0; commits++) {
      update(1);
      finishUpkeep();
    }
    assertThat(metadataCompactions()).hasSize(1);
    assertThat(new TableFolder(folder).commits()).hasSize(30);
    assertThat(heartbeats()).isEmpty();
    TableHealth.assertSound(folder);
  }

  @Test
  void upkeepLeavesNothingInTheFolderOfADroppedTable() throws IOException {
    CompletableFuture<Boolean> mayGoOn = new CompletableFuture<>();
    db.sql(creation(location, COMPACTING));
    update(1);
    finishUpkeep();
    watcher =
        (method, path) -> {
          if (isUpkeep()) {
            mayGoOn.orTimeout(1, TimeUnit.MINUTES).join();
          }
        };
    update(1);
    assertThat(Background.isRunning(new org.apache.hadoop.fs.Path(location), "upkeep")).isTrue();
    mayGoOn.complete(true);
    db.sql("DROP TABLE t PURGE");
    assertThat(Background.isRunning(new org.apache.hadoop.fs.Path(location), "upkeep")).isFalse();
    assertThat(folder).doesNotExist();
  }

  /** Stops Spark and exits as soon as its last statement has returned. */
  static final class ShortJob {
    public static void main(String[] arguments) throws IOException {
      Path table = Path.of(arguments[0]);
      SparkSession spark =
          LocalSpark.builder(table.resolveSibling("job"))
              .withExtensions(new HudiSqlExtension())
              .getOrCreate();
      String location = WatchedStore.locate(spark, table, (method, path) -> {});
      spark.sql(creation(location, arguments[1]));
      spark.sql("UPDATE t SET n = 1");
      Background.finish(new org.apache.hadoop.fs.Path(location));
      spark.sql("UPDATE t SET n = 2");
      spark.stop();
      System.exit(0);
    }
  }

  private void runShortJob(String properties) throws IOException, InterruptedException {
    Process job =
        ChildJvm.running(ShortJob.class, folder.toString(), properties)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      assertThat(job.waitFor()).isZero();
    } finally {
      job.destroyForcibly();
    }
    TableHealth.assertSound(folder);
  }

  @Test
  @Tag("long")
  void aProcessFinishesItsUpkeepBeforeItExits() throws IOException, InterruptedException {
    runShortJob(COMPACTING);

    assertThat(metadataCompactions()).hasSize(1);
    assertThat(heartbeats()).isEmpty();
  }

  @Test
  @Tag("long")
  void aCleanIsRecordedWhileTheProcessExits() throws IOException, InterruptedException {
    runShortJob(", 'hoodie.clean.commits.retained'='1'");

    assertThat(new TableFolder(folder).baseFiles()).hasSize(2);
    assertThat(folder.resolve(".hoodie/timeline")).isDirectoryContaining("glob:**.clean");
  }
}
