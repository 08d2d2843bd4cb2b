package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.ScratchFolders;
import io.hudisql.spark.testing.SqlEngine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/** Runs assertions that need a Spark of their own, as the main method of another JVM. */
final class OwnJvm {
  private OwnJvm() {}

  /** Fails unless the scenario ends well. Returns what it printed and logged. */
  static String run(Class<?> scenario, List<Path> moreJars, String... arguments)
      throws IOException, InterruptedException {
    return run(scenario, Stream.concat(classpath(), moreJars.stream()), arguments);
  }

  /** With these jars in the place of the tests' bundle, before everything else. */
  static void runWithoutBundle(Class<?> scenario, Path... instead)
      throws IOException, InterruptedException {
    run(
        scenario,
        Stream.concat(
            Stream.of(instead),
            classpath()
                .filter(entry -> !entry.toString().matches(".*hudi-spark[^/]*-bundle[^/]*"))));
  }

  private static Stream<Path> classpath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator)).map(Path::of);
  }

  private static String run(Class<?> scenario, Stream<Path> classpath, String... arguments)
      throws IOException, InterruptedException {
    Path folder = ScratchFolders.create(scenario.getSimpleName());
    Path log = folder.resolve("output.log");
    List<String> command = ChildJvm.command();
    command.add("-cp");
    command.add(
        classpath
            .map(entry -> entry.toAbsolutePath().toString())
            .collect(Collectors.joining(File.pathSeparator)));
    command.add(scenario.getName());
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int status = process.waitFor();
      String output = Files.readString(log);
      assertThat(status).withFailMessage(() -> output).isZero();
      return output;
    } finally {
      process.destroyForcibly();
    }
  }

  /** For a scenario's main method. Spark and Hudi leave threads that would keep the JVM alive. */
  static void exitAfter(Runnable assertions) {
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              LoggerFactory.getLogger(OwnJvm.class).error("The scenario failed", failure);
              System.exit(1);
            });
    assertions.run();
    System.exit(0);
  }

  /** A scenario's Spark, with the extension. */
  static SparkSession spark(Map<String, String> hadoopSettings) {
    SparkSession.Builder builder = LocalSpark.builder(Path.of("warehouse").toAbsolutePath());
    hadoopSettings.forEach((key, value) -> builder.config("spark.hadoop." + key, value));
    return builder.withExtensions(LocalSpark.extension()).getOrCreate();
  }

  static SqlEngine engine(SparkSession spark) {
    return statement -> {
      SparkSession.setActiveSession(spark);
      return QueryResult.of(spark.sql(statement));
    };
  }
}
