package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** Debezium's embedded engine, which sends a table's events to Kafka from a JVM of its own. */
final class DebeziumConnector implements AutoCloseable {
  private final Process process;
  private final Iterator<String> marks;
  private final Path log;

  /**
   * @param folder where it keeps its offsets
   * @param more lines of settings, as {@code DebeziumProcess} takes them, which override these
   */
  DebeziumConnector(Path folder, String prefix, String table, String more) throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("connector.properties"),
            """
            name=test
            database.hostname=127.0.0.1
            topic.prefix=%s
            skipped.operations=none
            poll.interval.ms=20
            offset.storage=org.apache.kafka.connect.storage.FileOffsetBackingStore
            offset.storage.file.filename=offsets
            offset.flush.interval.ms=0
            record.processing.order=ORDERED
            test.topic=%1$s.%s
            test.servers=%s
            test.acknowledged=%d
            test.formats=json
            json.class=org.apache.kafka.connect.json.JsonConverter
            json.replace.null.with.default=false
            """
                    .formatted(prefix, table, LocalKafka.SERVERS, Integer.MAX_VALUE)
                + more);
    log = folder.resolve("stderr.log");
    List<String> command = ChildJvm.command();
    command.addAll(
        List.of(
            "-cp",
            Path.of("target", "debezium").toAbsolutePath()
                + File.separator
                + "*"
                + File.pathSeparator
                + LocalMySql.JARS
                + File.separator
                + "*",
            Path.of("src", "test", "debezium", "DebeziumProcess.java").toAbsolutePath().toString(),
            settings.toString()));
    process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile()).start();
    marks = process.inputReader(StandardCharsets.UTF_8).lines().iterator();
  }

  /** Returns once Kafka has an event with this mark. */
  void await(String mark) throws IOException {
    boolean isSent = false;
    while (!isSent && marks.hasNext()) {
      isSent = marks.next().equals(mark);
    }
    assertThat(isSent)
        .as("the connector sends %s. Its log: %s", mark, Files.readString(log))
        .isTrue();
  }

  /** Kills it. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
