package io.hudisql.bench;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs the engines one after another, prints a table for each table type, and compares the answers.
 */
public final class Benchmark {
  private final Path root = Paths.get(System.getProperty("hudisql.root"));
  private final Options options;
  private final Path work;

  private Benchmark(Options options) throws IOException {
    this.options = options;
    this.work = Files.createTempDirectory("hudi-sql-bench-");
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    try {
      System.exit(new Benchmark(new Options(arguments)).run() ? 0 : 1);
    } catch (IllegalArgumentException mistake) {
      System.err.println(mistake.getMessage());
      System.exit(2);
    }
  }

  private boolean run() throws IOException, InterruptedException {
    Map<String, Results> byTableType = new LinkedHashMap<>();
    List<String> faults = new ArrayList<>();
    for (String tableType : options.tableTypes()) {
      Results results = new Results();
      for (Engine engine : options.engines()) {
        System.err.println(engine.title + ", " + tableType + "...");
        Path folder = Files.createDirectory(work.resolve(engine + "-" + tableType));
        if (start(engine, tableType, folder).waitFor() == 0) {
          results.add(engine, Files.readAllLines(folder.resolve(EngineRun.RESULTS)));
          delete(folder);
        } else {
          faults.add(engine.title + " failed; see " + folder.resolve("engine.log"));
        }
      }
      System.out.printf(
          "%n%s, %s rows, %s, median of %s rounds%n%n%s",
          tableType,
          options.rows(),
          options
              .s3Millis()
              .map(millis -> "S3 at " + millis + " ms a request")
              .orElse("local disk"),
          options.rounds(),
          results.markdown());
      results
          .disagreements()
          .forEach(name -> faults.add("The answers to " + name + " differ on " + tableType));
      byTableType.put(tableType, results);
    }
    if (options.chart().isPresent()) {
      Files.write(options.chart().get(), Chart.svg(byTableType).getBytes(StandardCharsets.UTF_8));
    }
    System.out.println(
        "\n" + (faults.isEmpty() ? "The answers agree." : String.join("\n", faults)));
    delete(faults.isEmpty() ? work : work.resolve("data"));
    return faults.isEmpty();
  }

  private Process start(Engine engine, String tableType, Path folder) throws IOException {
    Path jars = root.resolve("bin/runtime/target");
    Line line = Line.current();
    List<String> classpath = new ArrayList<>(line.classpath(engine, jars));
    classpath.add(0, System.getProperty("java.class.path"));
    if (engine.isOurs()) {
      classpath.add(System.getProperty("hudisql.jar"));
    } else {
      // For the file system of LocalDisk. The whole jar would register our source.
      classpath.add(root.resolve("hudi-sql-table/target/classes").toString());
    }
    boolean onS3 = options.s3Millis().isPresent();
    if (onS3) {
      classpath.add(jars + "/s3/jars/*");
    }
    String warehouse = onS3 ? ObjectStore.WAREHOUSE : folder.resolve("warehouse").toString();
    List<String> properties =
        new ArrayList<>(
            Arrays.asList(
                Line.PROPERTY + "=" + line,
                "user.timezone=UTC",
                "hudisql.root=" + root,
                "log4j.configuration=" + root.resolve("conf/log4j.properties").toUri(),
                "log4j2.configurationFile=" + root.resolve("conf/log4j2.properties"),
                "spark.master=local[" + Runtime.getRuntime().availableProcessors() + "]",
                "spark.ui.enabled=false",
                "spark.driver.host=127.0.0.1",
                "spark.sql.shuffle.partitions=" + 2 * Runtime.getRuntime().availableProcessors(),
                "spark.sql.warehouse.dir=" + warehouse,
                LocalDisk.FILE_SYSTEM_SETTING,
                LocalDisk.OWN_SETTING));
    line.settings(engine)
        .forEach(setting -> properties.add(setting.replace("=warehouse", "=" + warehouse)));
    options
        .s3Millis()
        .ifPresent(
            millis -> {
              properties.add(EngineRun.S3_MILLIS + "=" + millis);
              properties.addAll(engine.settingsOnS3());
            });
    List<String> command =
        new ArrayList<>(
            Arrays.asList(
                System.getProperty("java.home") + "/bin/java",
                "@" + root.resolve("conf/spark-jvm.args"),
                "-Xmx" + options.heap()));
    properties.forEach(property -> command.add("-D" + property));
    command.addAll(
        Arrays.asList(
            "-cp",
            String.join(File.pathSeparator, classpath),
            options.workload(root).toString().endsWith(".py")
                ? "io.hudisql.bench.PythonRun"
                : "io.hudisql.bench.EngineRun",
            engine.name(),
            tableType,
            options.workload(root).toString(),
            work.resolve("data").toString(),
            options.rows(),
            options.rounds()));
    ProcessBuilder process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("engine.log").toFile());
    process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    // The S3 client would send its requests for loopback there.
    process.environment().keySet().removeIf(name -> name.matches("(?i)https?_proxy"));
    return process.start();
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
          Files.delete(file);
        }
      }
    }
  }
}
