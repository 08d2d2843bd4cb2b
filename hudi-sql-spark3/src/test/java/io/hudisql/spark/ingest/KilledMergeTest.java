package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.ScratchFolders;
import io.hudisql.spark.testing.SharedSpark;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A MERGE that adds Kafka's records to totals is killed at random moments, and loses or repeats
 * none.
 */
@Tag("long")
class KilledMergeTest {
  private static final int KILLS = Integer.getInteger("hudisql.kills", 20);
  private static final int KEYS = 50;
  private static final String COMMITTED = "committed";

  private final TestDatabase database = new TestDatabase();

  @Test
  void totalsAreExact() throws Exception {
    database.sql(
        "CREATE TABLE t (id INT, total BIGINT) USING hudi TBLPROPERTIES (primaryKey = 'id', type = 'mor')");
    LocalKafka.createTopic(database.name(), 2);
    Random random = new Random(1);
    long[] totals = new long[KEYS];
    for (int kill = 0; kill < KILLS; kill++) {
      String[] records = new String[2000];
      for (int i = 0; i < records.length; i++) {
        int id = random.nextInt(KEYS);
        int amount = random.nextInt(1000);
        totals[id] += amount;
        records[i] = id + "," + amount;
      }
      LocalKafka.send(database.name(), kill % 2, records);
      killWhileMerging(random.nextDouble());
    }
    database.sql(merge(Integer.MAX_VALUE));

    assertThat(database.rows("SELECT * FROM t"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, KEYS).mapToObj(id -> id + "|" + totals[id]).toList());
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  /** Kills it at that share of the time that its last statement took. */
  private void killWhileMerging(double share) throws IOException, InterruptedException {
    Path folder = ScratchFolders.create("merger");
    Process merger =
        ChildJvm.running(KilledMergeTest.class, merge(100))
            .directory(folder.toFile())
            .redirectError(folder.resolve("stderr.log").toFile())
            .start();
    try (BufferedReader output = merger.inputReader(StandardCharsets.UTF_8)) {
      Iterator<String> commits = output.lines().filter(COMMITTED::equals).iterator();
      assertThat(commits.hasNext()).as("the process whose log is in %s commits", folder).isTrue();
      commits.next();
      long start = System.nanoTime();
      commits.next();
      TimeUnit.NANOSECONDS.sleep((long) (share * (System.nanoTime() - start)));
      assertThat(merger.isAlive()).isTrue();
      merger.toHandle().destroyForcibly();
    } finally {
      merger.destroyForcibly().waitFor();
    }
  }

  private String merge(int maxRecords) {
    return """
        MERGE INTO hudi.`%s` t USING (
          SELECT row.id, sum(row.amount) AS total
          FROM (SELECT from_csv(CAST(value AS STRING), 'id INT, amount INT') AS row FROM %s) GROUP BY row.id) s
        ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET total = t.total + s.total
        WHEN NOT MATCHED THEN INSERT *"""
        .formatted(
            database.location("t"),
            LocalKafka.readNew(database.name(), ", 'maxRecords', '" + maxRecords + "'"));
  }

  public static void main(String[] statement) {
    SparkSession spark = SharedSpark.newSession();
    while (!System.out.checkError()) {
      spark.sql(statement[0]);
      System.out.println(COMMITTED);
    }
  }
}
