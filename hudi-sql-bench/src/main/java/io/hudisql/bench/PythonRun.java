package io.hudisql.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.deploy.PythonRunner;
import org.jspecify.annotations.Nullable;

/**
 * Runs a PySpark job on one engine's JVM, as spark-submit does. The job calls the public methods
 * here to have its steps measured.
 */
public final class PythonRun {
  private static final List<String> RESULTS = new ArrayList<>();

  private static @Nullable Relay s3;
  private static long startNanos;
  private static long startRequests;

  private PythonRun() {}

  /** Takes the arguments of {@link EngineRun}. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    s3 = EngineRun.setUp();
    PythonRunner.main(
        new String[] {
          arguments[2], "", arguments[0], arguments[1], arguments[3], arguments[4], arguments[5]
        });
    Files.write(Paths.get(EngineRun.RESULTS), RESULTS);
    System.exit(0);
  }

  public static synchronized void endWarmUp() {
    RESULTS.clear();
    if (s3 != null) {
      s3.delayBy(Long.getLong(EngineRun.S3_MILLIS));
    }
  }

  public static synchronized void start() {
    startRequests = s3 == null ? 0 : s3.requests();
    startNanos = System.nanoTime();
  }

  /** Ends the step that was started last. */
  public static synchronized void record(String name, String answer) {
    long nanos = System.nanoTime() - startNanos;
    RESULTS.add(
        EngineRun.result(name, nanos, s3 == null ? null : s3.requests() - startRequests, answer));
  }
}
