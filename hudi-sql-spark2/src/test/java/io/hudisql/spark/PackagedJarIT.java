package io.hudisql.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.TestClasspath;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar runs in a folder of its own, with only Spark and Hudi beside it. */
class PackagedJarIT {
  private static final Path CONF = Path.of(System.getProperty("hudisql.conf"));

  @TempDir Path folder;

  @Test
  void runsTheQuickstart() throws IOException, InterruptedException {
    assertThat(run(Files.readString(CONF.resolveSibling("examples/quickstart.sql"))))
        .noneMatch(line -> line.startsWith(Script.FAILED))
        .containsSequence(
            "1|Ada|London|120.00|paid|eu",
            "3|Cy|Austin|80.00|paid|us",
            "5|Eve|Boston|64.00|open|us",
            "eu|1|120.00",
            "us|2|144.00");
  }

  /** Hudi's own reader needs Kryo, and a view of it is where Spark would overwrite the folder. */
  @Tag("long")
  @Test
  void worksUnderKryoAndGuardsAViewOfTheFiles() throws IOException, InterruptedException {
    List<String> output =
        run(
            """
            CREATE TABLE t USING hudi LOCATION 't' TBLPROPERTIES (primaryKey='id', 'hoodie.metadata.enable'='true') AS SELECT id, 0 n FROM range(2);
            MERGE INTO t USING (SELECT id, 1 n FROM range(1, 3)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
            CREATE TEMPORARY VIEW files USING hudi OPTIONS (path '%s');
            INSERT OVERWRITE TABLE files SELECT '', '', '', '', '', 9, 9;
            SELECT count(*), sum(n) FROM files;
            """
                .formatted(folder.resolve("t")),
            "-Dspark.serializer=org.apache.spark.serializer.KryoSerializer");

    assertThat(output)
        .filteredOn(line -> line.startsWith(Script.FAILED))
        .singleElement()
        .asString()
        .contains("write through a view");
    assertThat(output).contains("3|2");
  }

  private List<String> run(String script, String... options)
      throws IOException, InterruptedException {
    Path jar =
        Files.copy(
            Path.of(System.getProperty("hudisql.artifact") + ".jar"),
            folder.resolve("hudi-sql.jar"));
    List<Path> classpath = new ArrayList<>(TestClasspath.withoutProductOrHudi());
    classpath.addAll(List.of(TestClasspath.hudiBundle(), jar));
    List<String> command = ChildJvm.command();
    command.addAll(List.of(options));
    command.addAll(
        List.of(
            "-Dlog4j.configuration=" + CONF.resolve("log4j.properties").toUri(),
            "-cp",
            classpath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
            Script.class.getName(),
            script));
    Process spark =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(spark.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(spark.waitFor()).as(output).isZero();
    return output.lines().toList();
  }

  /** Runs statements, since Spark 2.4's shell does not start on JDK 17. */
  static final class Script {
    static final String FAILED = "failed: ";

    private Script() {}

    public static void main(String[] arguments) {
      SparkSession spark =
          LocalSpark.builder(Path.of("warehouse").toAbsolutePath())
              .config("spark.sql.extensions", "io.hudisql.HudiSqlExtension")
              .getOrCreate();
      for (String statement :
          arguments[0].replaceAll("(?m)^--.*", "").strip().split(";(\n|$)", -1)) {
        try {
          if (!statement.isBlank()) {
            spark
                .sql(statement)
                .collectAsList()
                .forEach(row -> System.out.println(row.mkString("|")));
          }
        } catch (Exception failure) {
          System.out.println(FAILED + Failures.describe(failure));
        }
      }
      spark.stop();
    }
  }
}
