package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.ScratchFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs each scenario in a JVM of its own, since a JVM can have only one Spark. */
@Tag("long")
class ClusterTest {
  @Test
  void failedRepeatedAndLostTasksLeaveNoTrace() throws IOException, InterruptedException {
    run(ClusterRun.class);
  }

  @Test
  void executorsAreHeldOnlyWhileAStatementNeedsThem() throws IOException, InterruptedException {
    run(DynamicAllocationRun.class);
  }

  private static void run(Class<?> scenario) throws IOException, InterruptedException {
    Path home = ScratchFolders.create("cluster");
    // Workers look for these two before they start an executor, whose classes come from ours.
    Files.createDirectory(home.resolve("jars"));
    Files.createFile(home.resolve("RELEASE"));
    Path log = home.resolve("driver.log");
    ProcessBuilder driver =
        ChildJvm.running(scenario)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    driver.environment().put("SPARK_HOME", home.toString());
    driver.environment().put("SPARK_SCALA_VERSION", "2.12");
    driver.environment().put("SPARK_LOCAL_HOSTNAME", "127.0.0.1");
    assertThat(driver.start().waitFor()).as("the exit code; see %s", log).isZero();
  }
}
