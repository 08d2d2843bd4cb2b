package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.HudiSqlExtension;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TableType;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.deploy.master.Master;
import org.apache.spark.deploy.worker.Worker;
import org.apache.spark.sql.SparkSession;

/** Statements on two executor processes, without Kryo, while a writing task meets a mishap. */
final class ClusterRun {
  private static final int ROWS = 4000;
  private static final String MISHAP = "test.mishap";

  private enum Mishap {
    FAILS,
    HANGS,
    DIES
  }

  private ClusterRun() {}

  public static void main(String[] args) {
    int status = 1;
    try (SparkSession spark =
        onCluster(UnluckyFiles.class)
            .config("spark.speculation", true)
            .config("spark.speculation.task.duration.threshold", "8s")
            .config("spark.speculation.minTaskRuntime", "8s")
            .config("spark.speculation.quantile", 0.5)
            .config("spark.speculation.efficiency.enabled", false)
            .getOrCreate()) {
      for (TableType type : TableType.values()) {
        run(spark, type);
      }
      status = 0;
    } catch (Exception | AssertionError failure) {
      System.err.println(Failures.describe(failure));
    }
    System.exit(status);
  }

  static SparkSession.Builder onCluster(Class<? extends LocalFileSystem> files) {
    return LocalSpark.builder(Path.of("warehouse").toAbsolutePath())
        .master(startCluster())
        .config("spark.sql.extensions", HudiSqlExtension.class.getName())
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config(
            "spark.executor.extraJavaOptions",
            "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m")
        .config("spark.hadoop.fs.file.impl", files.getName())
        .config("spark.hadoop.fs.file.impl.disable.cache", true);
  }

  /** As Spark's local-cluster, but under two host names: it speculates only on another host. */
  private static String startCluster() {
    SparkConf conf = new SparkConf().set("spark.master.rest.enabled", "false");
    String master =
        Master.startRpcEnvAndEndpoint("127.0.0.1", 0, 0, conf)._1().address().toSparkURL();
    List<String> hosts = List.of("127.0.0.1", "localhost");
    for (int number = 0; number < hosts.size(); number++) {
      Worker.startRpcEnvAndEndpoint(
          hosts.get(number),
          0,
          0,
          1,
          1024,
          new String[] {master},
          "worker" + number,
          scala.Option.apply(number),
          conf,
          scala.Option.empty());
    }
    return master;
  }

  private static void run(SparkSession spark, TableType type) throws IOException {
    spark.sql(
        "CREATE TABLE "
            + type
            + " USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.compact.inline.max.delta.commits'='2', "
            + type.property()
            + ") AS SELECT id, 0L AS n, id % 4 AS p FROM range("
            + ROWS
            + ")");
    long sum = 0;
    long rows = ROWS;
    for (Mishap mishap : Mishap.values()) {
      Path ticket = Files.createFile(Path.of(mishap.name()).toAbsolutePath());
      spark.conf().set(MISHAP, ticket.toString());
      rows += 10;
      sum += rows;
      spark.sql(
          "MERGE INTO "
              + type
              + " t USING (SELECT id, 1L AS n, id % 4 AS p FROM range("
              + rows
              + ")) s ON t.id = s.id AND t.p = s.p WHEN MATCHED THEN UPDATE SET n = t.n + s.n WHEN NOT MATCHED THEN INSERT *");
      assertThat(ticket).as("the mishap's ticket").doesNotExist();
      assertThat(QueryResult.of(spark.sql("SELECT count(*), sum(n) FROM " + type)).rows())
          .containsExactly(rows + "|" + sum);
      TableHealth.assertSound(Path.of("warehouse", type.toString()).toAbsolutePath());
    }
  }

  /** The first task to close a data file takes the ticket, and meets the mishap that it names. */
  public static final class UnluckyFiles extends LocalFileSystem {
    @Override
    public FSDataOutputStream create(
        org.apache.hadoop.fs.Path path,
        FsPermission permission,
        boolean overwrite,
        int bufferSize,
        short replication,
        long blockSize,
        Progressable progress)
        throws IOException {
      return new FSDataOutputStream(
          super.create(path, permission, overwrite, bufferSize, replication, blockSize, progress),
          null) {
        @Override
        public void close() throws IOException {
          super.close();
          afterClosing(path.getName());
        }
      };
    }

    private void afterClosing(String name) throws IOException {
      File ticket = new File(getConf().get(MISHAP, ""));
      TaskContext task = TaskContext.get();
      if (task != null && name.matches(".*_\\d+-\\d+-[01](_\\d+\\.parquet)?") && ticket.delete()) {
        switch (Mishap.valueOf(ticket.getName())) {
          case FAILS -> throw new IOException("Injected failure");
          case DIES -> Runtime.getRuntime().halt(1);
          case HANGS -> {
            while (!task.isInterrupted()) {
              LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
          }
        }
      }
    }
  }
}
