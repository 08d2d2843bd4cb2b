package io.hudisql.spark.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.LocalSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jar, with only Spark beside it, runs the quickstart. */
class QuickstartIT {
  @TempDir Path folder;

  @Test
  void runsOutsideTheCheckout() throws IOException, InterruptedException {
    Path conf = Path.of(System.getProperty("hudisql.conf"));
    List<Path> classpath = new ArrayList<>(BuiltArtifact.spark());
    classpath.add(Path.of("target", "test-classes").toAbsolutePath());
    classpath.add(Files.copy(BuiltArtifact.file(".jar"), folder.resolve("hudi-sql.jar")));
    Path output = folder.resolve("output.txt");
    ProcessBuilder spark =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + conf.resolve("spark-jvm.args"),
            "-XX:TieredStopAtLevel=1",
            "-Dlog4j2.configurationFile=" + conf.resolve("log4j2.properties"),
            "-Dspark.sql.extensions=io.hudisql.HudiSqlExtension",
            "-cp",
            classpath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
            Script.class.getName(),
            conf.resolveSibling("examples/quickstart.sql").toString());
    spark.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    spark.directory(folder.toFile()).redirectErrorStream(true).redirectOutput(output.toFile());
    int status = spark.start().waitFor();

    assertThat(Files.readString(output))
        .contains("[5,Eve,Boston,64.00,open,us]", "[[eu,1,120.00], [us,2,144.00]]")
        .doesNotContain("# WARNING");
    assertThat(status).isZero();
  }

  /** Runs a file of statements, and prints the rows of each. */
  public static final class Script {
    private Script() {}

    public static void main(String[] arguments) throws IOException {
      try (SparkSession spark =
          LocalSpark.builder(Path.of("warehouse").toAbsolutePath()).getOrCreate()) {
        Pattern.compile("(?m);$")
            .splitAsStream(
                Files.readString(Path.of(arguments[0])).replaceAll("(?m)^--.*", "").strip())
            .forEach(statement -> System.out.println(spark.sql(statement.strip()).collectAsList()));
      }
    }
  }
}
