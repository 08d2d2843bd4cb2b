package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.HudiJob;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How many requests S3 gets for small statements. */
@Tag("long")
class RequestCountTest {
  private static final int FEW = 2;
  private static final int MANY = 120;

  private static final int CREATE_LIMIT = 70;

  private static final Statement UPDATE =
      new Statement("UPDATE", 40, (t, n) -> "UPDATE " + t + " SET v = v + 1 WHERE id = 1");
  private static final List<Statement> STATEMENTS =
      List.of(
          UPDATE,
          new Statement(
              "INSERT", 40, (t, n) -> "INSERT INTO " + t + " VALUES (" + (1000 + n) + ", 0, 0)"),
          new Statement("query by key", 6, (t, n) -> "SELECT * FROM " + t + " WHERE id = 1"));

  /** Its text is made from a table's name and the number of the run. */
  private record Statement(String name, int limit, BiFunction<String, Integer, String> text) {}

  @Test
  void smallStatementsNeedFewRequests() throws Exception {
    try (S3Server server = new S3Server()) {
      S3Server.Address address = server.address();
      System.out.print(
          OwnJvm.run(
              Scenario.class, S3Server.clientJars(), address.endpoint(), address.log().toString()));
    }
  }

  static final class Scenario {
    private final SoftAssertions softly = new SoftAssertions();
    private final S3Server.Address server;
    private final SparkSession spark;
    private final SqlEngine sql;
    private int copies;

    private Scenario(S3Server.Address server) {
      this.server = server;
      Map<String, String> settings = new HashMap<>(server.hadoopSettings());
      settings.put("fs.s3a.directory.marker.retention", "keep");
      spark = OwnJvm.spark(settings);
      sql = OwnJvm.engine(spark);
      sql.sql("CREATE DATABASE lake LOCATION '" + S3Server.BUCKET + "/db'");
      sql.sql("USE lake");
    }

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            Scenario scenario =
                new Scenario(new S3Server.Address(args[0], java.nio.file.Path.of(args[1])));
            List.of("cow", "mor").forEach(scenario::count);
            scenario.countTenthCommit("cow");
            scenario.countJob();
            scenario.countAfterDroppingAColumn();
            scenario.countForIceberg("cow", 6);
            scenario.countForIceberg("mor", 11);
            scenario.softly.assertAll();
          });
    }

    private void count(String type) {
      String few = type + FEW;
      String many = type + MANY;
      sql.sql(create(few, type, FEW));
      sql.sql(create(many, type, MANY));

      List<String> creation = requests(create(type + "_small", type, 1));
      System.out.printf("Requests, %s, CTAS: %d%n", type, creation.size());
      softly.assertThat(creation).as("CTAS, " + type).hasSizeBetween(1, CREATE_LIMIT);

      for (Statement statement : STATEMENTS) {
        String label = type + ", " + statement.name();
        int cold = cold(statement, few);
        List<String> onFew = warm(statement, few);
        List<String> onMany = warm(statement, many);
        System.out.printf(
            "Requests, %s: %d on %d partitions, %d on %d, %d cold%n",
            label, onFew.size(), FEW, onMany.size(), MANY, cold);
        softly.assertThat(onFew).as(label).hasSizeBetween(1, statement.limit());
        softly.assertThat(onMany).as(label).hasSizeBetween(1, statement.limit());
        // A query that is slow to plan repeats its look.
        softly.assertThat(Set.copyOf(onMany)).as(label).hasSameSizeAs(Set.copyOf(onFew));
      }
      int coldOnFew = cold(UPDATE, few);
      int coldOnMany = cold(UPDATE, many);
      System.out.printf(
          "Requests, %s, cold UPDATE after these: %d on %d partitions, %d on %d%n",
          type, coldOnFew, FEW, coldOnMany, MANY);
      // Hashes decide how many of the metadata table's files are touched.
      softly.assertThat(coldOnMany).as("cold, " + type).isLessThanOrEqualTo(coldOnFew + 16);
      assertThat(sql.rows("SELECT count(*), sum(v) FROM " + many))
          .containsExactly((MANY + 2) + "|2");
    }

    /** Within the retention, its upkeep takes no hold and so keeps no statement waiting. */
    private void countTenthCommit(String type) {
      String table = type + "_tenth";
      sql.sql(create(table, type, FEW));
      IntStream.range(0, 8).forEach(run -> sql.sql(UPDATE.text().apply(table, run)));
      List<String> tenth = requests(UPDATE.text().apply(table, 8));
      System.out.printf("Requests, %s, tenth commit with its upkeep: %d%n", type, tenth.size());
      softly.assertThat(tenth).anyMatch(request -> request.matches("DELETE .*heartbeat.*"));
      softly
          .assertThat(tenth)
          .filteredOn(request -> request.matches("PUT .*proposal"))
          .as("entries of the tenth commit and its upkeep")
          .hasSize(2);
    }

    /** A manifest or their list takes one request, and any other file two. Nothing is read. */
    private void countForIceberg(String type, int more) {
      String table = type + "_iceberg";
      sql.sql(create(table, type + "', 'hudi-sql.iceberg'='true", FEW));
      List<String> update = warm(UPDATE, table);
      System.out.printf("Requests, %s, UPDATE with Iceberg metadata: %d%n", type, update.size());
      softly
          .assertThat(update)
          .hasSizeLessThanOrEqualTo(UPDATE.limit() + more)
          .filteredOn(request -> request.matches(".*" + table + "(/|%2F)metadata.*"))
          .hasSize(more);
    }

    /** A write by path costs what the statement that it stands for does. */
    private void countJob() {
      Map<String, String> options =
          Map.of(
              "hoodie.datasource.write.recordkey.field", "id",
              "hoodie.datasource.write.precombine.field", "v");
      HudiJob job =
          new HudiJob("SELECT 1 AS id, 0 AS v", S3Server.BUCKET + "/job", "append", options);
      List<String> creation = requests(() -> job.run(spark));
      requests(() -> job.run(spark));
      List<String> upsert = requests(() -> job.run(spark));
      System.out.printf(
          "Requests, job: %d to create, %d to upsert%n", creation.size(), upsert.size());
      // With no catalog to ask, it first looks for a table.
      softly.assertThat(creation).as("job that creates").hasSizeBetween(1, CREATE_LIMIT + 12);
      softly.assertThat(upsert).as("job that upserts").hasSizeBetween(1, UPDATE.limit());
    }

    /** The history of its columns adds its own file to a write, and nothing to a query. */
    private void countAfterDroppingAColumn() {
      sql.sql(create("evolved", "cow", FEW));
      sql.sql("ALTER TABLE evolved ADD COLUMN note STRING");
      sql.sql("ALTER TABLE evolved DROP COLUMN note");
      for (Statement statement : STATEMENTS) {
        List<String> requests = warm(statement, "evolved");
        System.out.printf(
            "Requests after DROP COLUMN, %s: %d%n", statement.name(), requests.size());
        softly
            .assertThat(requests)
            .as("after DROP COLUMN")
            .hasSizeBetween(1, statement.limit() + 2);
      }
    }

    private static String create(String table, String type, int partitions) {
      return "CREATE TABLE %s USING hudi %s TBLPROPERTIES (primaryKey='id', type='%s') AS SELECT id, 0 AS v, id AS p FROM range(%d)"
          .formatted(table, partitions > 1 ? "PARTITIONED BY (p)" : "", type, partitions);
    }

    private List<String> warm(Statement statement, String table) {
      requests(statement.text().apply(table, 0));
      return requests(statement.text().apply(table, 1));
    }

    /** On a copy of the table, of which this process remembers nothing. */
    private int cold(Statement statement, String table) {
      Path copy = new Path(S3Server.BUCKET + "/copy" + ++copies);
      try {
        FileSystem bucket = copy.getFileSystem(spark.sparkContext().hadoopConfiguration());
        Path original = new Path(S3Server.BUCKET + "/db/" + table);
        FileUtil.copy(bucket, original, bucket, copy, false, bucket.getConf());
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      return requests(statement.text().apply("hudi.`" + copy + "`", 0)).size();
    }

    private List<String> requests(String statement) {
      return requests(() -> sql.sql(statement));
    }

    private List<String> requests(Runnable work) {
      server.awaitSilence();
      return server.requestsDuring(
          () -> {
            work.run();
            server.awaitSilence();
          });
    }
  }
}
