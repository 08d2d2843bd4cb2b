package io.hudisql.spark.clients;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;

/**
 * A task that says when it has begun, and then waits to be cancelled. SQL's java_method calls it.
 */
public final class Stall {
  private Stall() {}

  public static String stall(String signal, long row) throws IOException {
    Files.writeString(Path.of(signal), "row " + row);
    while (!TaskContext.get().isInterrupted()) {
      LockSupport.parkNanos(10_000_000);
    }
    return "too late";
  }

  static void awaitStart(Path signal, Future<?> statement) throws InterruptedException {
    while (!Files.exists(signal) && !statement.isDone()) {
      Thread.sleep(10);
    }
  }
}
