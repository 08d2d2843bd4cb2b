package io.hudisql.spark.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.LocalSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** spark-submit finds the artifact in a local Maven repository, and runs it with nothing else. */
class PackagesOptionIT {
  @TempDir Path home;

  @Test
  void theInstalledArtifactResolvesAndRuns() throws IOException, InterruptedException {
    install();
    String classpath =
        Stream.concat(
                BuiltArtifact.spark().stream(),
                Stream.of(Path.of("target", "test-classes").toAbsolutePath()))
            .map(Path::toString)
            .filter(jar -> !jar.contains("kafka-clients"))
            .collect(Collectors.joining(File.pathSeparator));
    Path conf = Path.of(System.getProperty("hudisql.conf"));
    Path log = home.resolve("output.log");

    ProcessBuilder submit =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + conf.resolve("spark-jvm.args"),
            "-XX:TieredStopAtLevel=1",
            "-Dlog4j2.configurationFile=" + conf.resolve("log4j2.properties"),
            "-Duser.home=" + home,
            "--class-path=" + classpath,
            "org.apache.spark.deploy.SparkSubmit",
            "--packages=" + BuiltArtifact.coordinates(),
            "--conf=spark.sql.extensions=io.hudisql.HudiSqlExtension",
            "--class=" + Application.class.getName(),
            "spark-internal");
    submit.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    // In place of Maven Central, so that whatever else the pom asked for would be missing.
    submit
        .environment()
        .put("DEFAULT_ARTIFACT_REPOSITORY", home.resolve("none").toUri().toString());
    submit.directory(home.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    int status = submit.start().waitFor();

    assertThat(Files.readString(log)).contains("rows: [[0,1], [1,0]], versions: 2");
    assertThat(status).isZero();
  }

  private void install() throws IOException {
    String[] parts = BuiltArtifact.coordinates().split(":", -1);
    Path folder =
        Files.createDirectories(
            home.resolve(
                Path.of(".m2", "repository", parts[0].replace('.', '/'), parts[1], parts[2])));
    for (String ending : List.of(".jar", ".pom", "-sources.jar", "-javadoc.jar")) {
      Path file = BuiltArtifact.file(ending);
      Files.copy(file, folder.resolve(file.getFileName()));
    }
  }

  /** Names no class of the product. */
  public static final class Application {
    private Application() {}

    public static void main(String[] arguments) {
      try (SparkSession spark =
          LocalSpark.builder(Path.of("warehouse").toAbsolutePath()).getOrCreate()) {
        spark.sql(
            "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT id, 0 AS n FROM range(2)");
        spark.sql("UPDATE t SET n = 1 WHERE id = 0");
        System.out.printf(
            "rows: %s, versions: %d%n",
            spark.sql("SELECT * FROM t ORDER BY id").collectAsList(),
            spark.sql("DESCRIBE HISTORY t").count());
      }
    }
  }
}
