package io.hudisql.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Runs a workload in one engine's JVM: a small round to warm it, then the timed ones. */
public final class EngineRun {
  /**
   * In the working folder: a line of name, seconds and answer for each timed step. On S3, its
   * requests follow the seconds after a space.
   */
  static final String RESULTS = "results.tsv";

  static final String MEGABYTES = "MB on disk";

  /** The system property that puts the tables on S3, with the delay of each request. */
  static final String S3_MILLIS = "hudisql.s3.millis";

  private static final long WARM_UP_ROWS = 100_000;
  private static final Pattern WRITES_DATA =
      Pattern.compile("INSERT OVERWRITE DIRECTORY '([^']+)'");

  private final SparkSession spark;
  private final Engine engine;
  private final String tableType;
  private final List<String> workload;
  private final String data;
  private final Client client;
  private final @Nullable Relay s3;
  private @Nullable KafkaSteps kafka;

  private EngineRun(
      Engine engine, String tableType, List<String> workload, String data, @Nullable Relay s3)
      throws IOException, SQLException, InterruptedException {
    this.s3 = s3;
    this.client = Client.of(engine);
    this.spark = SparkSession.builder().getOrCreate();
    this.engine = engine;
    this.tableType = tableType;
    this.workload = workload;
    this.data = data;
  }

  /** Takes the engine, the table type, the workload, the data folder, the rows and the rounds. */
  public static void main(String[] arguments)
      throws IOException, SQLException, InterruptedException {
    Relay s3 = setUp();
    EngineRun run =
        new EngineRun(
            Engine.valueOf(arguments[0]),
            arguments[1],
            Files.readAllLines(Paths.get(arguments[2])),
            arguments[3],
            s3);
    long rows = Long.parseLong(arguments[4]);
    List<String> results = new ArrayList<>();
    try {
      run.round("warm", Math.min(rows, WARM_UP_ROWS), 5);
      if (s3 != null) {
        s3.delayBy(Long.getLong(S3_MILLIS));
      }
      for (int round = 0; round < Integer.parseInt(arguments[5]); round++) {
        results.addAll(run.round("round" + round, rows, Integer.MAX_VALUE));
      }
      results.add(MEGABYTES + "\t" + run.bytesOf("round0") / 1e6 + "\t");
    } finally {
      run.spark.stop();
    }
    Files.write(Paths.get(RESULTS), results);
    // Stock Hudi leaves threads running.
    System.exit(0);
  }

  /** Readies this JVM, and starts the S3 server if one is asked for. */
  static @Nullable Relay setUp() throws IOException, InterruptedException {
    // The threads of the Thrift server and of stock Hudi would outlive a failure.
    exitOnFailure(Thread.currentThread());
    return System.getProperty(S3_MILLIS) == null
        ? null
        : ObjectStore.start(Paths.get(System.getProperty("hudisql.root"), "bin/runtime/target"));
  }

  static void exitOnFailure(Thread watched) {
    watched.setUncaughtExceptionHandler(
        (thread, failure) -> {
          thread.getThreadGroup().uncaughtException(thread, failure);
          System.exit(1);
        });
  }

  /** A line of {@link #RESULTS}. */
  static String result(String name, long nanos, @Nullable Long requests, String answer) {
    return name + "\t" + nanos / 1e9 + (requests == null ? "" : " " + requests) + "\t" + answer;
  }

  private List<String> round(String database, long rows, int mostRepeats)
      throws SQLException, IOException, InterruptedException {
    client.rows("CREATE DATABASE " + database);
    client.rows("USE " + database);
    Map<String, Measure> measures = new LinkedHashMap<>();
    int number = 0;
    String answer = "";
    for (Step step : Step.parse(workload, mostRepeats)) {
      if (!step.isFor(engine)) {
        continue;
      }
      long requests = requests();
      long start = System.nanoTime();
      for (int repeat = 0; repeat < step.repeats; repeat++) {
        answer =
            run(
                Line.current()
                    .dialect(engine, step.sql(engine, rows, data + "/" + rows, number++), tableType)
                    .replace("$ANSWER", answer));
      }
      if (!step.name.isEmpty()) {
        Measure measure = measures.computeIfAbsent(step.name, name -> new Measure());
        measure.nanos += System.nanoTime() - start;
        measure.requests += requests() - requests;
        measure.answer += step.compared ? answer : "";
      }
    }
    List<String> results = new ArrayList<>();
    measures.forEach(
        (name, measure) ->
            results.add(
                result(name, measure.nanos, s3 == null ? null : measure.requests, measure.answer)));
    return results;
  }

  /** The sum over the steps that share a name. */
  private static final class Measure {
    long nanos;
    long requests;
    String answer = "";
  }

  private long requests() {
    return s3 == null ? 0 : s3.requests();
  }

  private long bytesOf(String database) throws IOException {
    Path warehouse = new Path(System.getProperty("spark.sql.warehouse.dir"));
    RemoteIterator<LocatedFileStatus> files =
        warehouse
            .getFileSystem(spark.sparkContext().hadoopConfiguration())
            .listFiles(warehouse, true);
    long bytes = 0;
    while (files.hasNext()) {
      LocatedFileStatus file = files.next();
      bytes += file.getPath().toString().contains(database) ? file.getLen() : 0;
    }
    return bytes;
  }

  /** Input files are made once and shared by all engines. */
  private String run(String sql) throws SQLException, IOException, InterruptedException {
    Matcher writes = WRITES_DATA.matcher(sql);
    if (writes.lookingAt() && Files.exists(Paths.get(writes.group(1), "_SUCCESS"))) {
      return "";
    }
    String[] words = sql.split(" ", 3);
    if (words[0].equals("TPCH")) {
      generateTpch(words[1], words[2]);
      return runFile(words[2] + "/tables.sql");
    }
    if (words[0].equals("SOURCE")) {
      return runFile(sql.substring("SOURCE ".length()));
    }
    if (sql.startsWith("PRODUCE ") || sql.startsWith("STREAM ")) {
      kafka = kafka == null ? new KafkaSteps(spark, engine, tableType) : kafka;
      kafka.run(sql);
      return "";
    }
    return client.rows(sql).stream().sorted().collect(Collectors.joining(" "));
  }

  /** Gives the answer to the file's last statement. */
  private String runFile(String path) throws SQLException, IOException, InterruptedException {
    String answer = "";
    for (String sql : String.join("\n", Files.readAllLines(Paths.get(path))).split(";", -1)) {
      answer = sql.trim().isEmpty() ? answer : run(sql.trim());
    }
    return answer;
  }

  private static void generateTpch(String rows, String folder)
      throws IOException, InterruptedException {
    String root = System.getProperty("hudisql.root");
    ProcessBuilder generator =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-cp",
            root
                + "/hudi-sql-bench/target/classes"
                + File.pathSeparator
                + root
                + "/bin/runtime/target/tpch/jars/*",
            "io.hudisql.bench.TpchFiles",
            folder,
            rows);
    if (!Files.exists(Paths.get(folder, "tables.sql"))
        && generator.inheritIO().start().waitFor() != 0) {
      throw new IOException("The TPC-H generator failed");
    }
  }
}
