package io.hudisql.spark.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code bin/hudi-sql} hands to Spark, with stand-ins for Spark and for the build. */
class ShellTest {
  @TempDir Path root;

  @Test
  void hudiIsTheDefaultFormat() throws IOException, InterruptedException {
    write("bin/hudi-sql", Files.readString(Path.of("../bin/hudi-sql")));
    write("bin/runtime/jars.sh", "build_if_stale() { :; }\nextension_jar() { echo ours.jar; }");
    write("spark/jars/hudi-spark-bundle.jar", "");
    write("spark/bin/spark-submit", "#!/bin/sh\necho \"$SPARK_SUBMIT_OPTS\"");
    ProcessBuilder shell = new ProcessBuilder("bash", root.resolve("bin/hudi-sql").toString());
    shell.environment().put("SPARK_HOME", root.resolve("spark").toString());
    shell.environment().put("HUDI_SQL_HOME", root.resolve("home").toString());
    Process run = shell.redirectErrorStream(true).start();

    assertThat(new String(run.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .contains(
            "-Dspark.sql.sources.default=hudi",
            "-Dspark.sql.legacy.createHiveTableByDefault=false");
    assertThat(run.waitFor()).isZero();
  }

  private void write(String name, String text) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
  }
}
