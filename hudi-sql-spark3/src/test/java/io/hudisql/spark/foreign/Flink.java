package io.hudisql.spark.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.ScratchFolders;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Flink's SQL with Hudi's connector, in a JVM of its own. The profile {@code long} fetches them.
 */
final class Flink implements AutoCloseable {
  /** What Flink can share with Spark. It brings a Janino of its own. */
  private static final String SHARED_LIBRARY =
      "(hadoop-client-(api|runtime)|parquet-|avro-|jackson-|commons-(?!compiler)|log4j-|slf4j-|jcl-"
          + "|scala-(library|reflect)|kryo-|minlog-|objenesis-|chill|snappy-|zstd-|lz4-|metrics-"
          + "|joda-|javassist-|jsr305-|caffeine-|protobuf-java-|audience-|jakarta.servlet-|hive-).*\\.jar";

  private final Path log;
  private final Process process;
  private final Writer requests;
  private final BufferedReader replies;

  Flink() throws IOException {
    Path folder = ScratchFolders.create("flink");
    log = folder.resolve("stderr.log");
    List<String> command = ChildJvm.command();
    command.addAll(
        List.of(
            "--add-opens=java.base/java.time=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + folder,
            // Hudi sizes objects with JOL, which would try to attach to the JVM.
            "-Djol.skipDynamicAttach=true",
            "-Djol.skipHotspotSAAttach=true",
            "-cp",
            classpath(),
            Path.of("src", "test", "flink", "FlinkProcess.java").toAbsolutePath().toString()));
    process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile()).start();
    requests = process.outputWriter(UTF_8);
    replies = process.inputReader(UTF_8);
  }

  private static String classpath() {
    return Stream.concat(
            Stream.of(Path.of("target", "flink").toAbsolutePath() + File.separator + "*"),
            Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> new File(entry).getName().matches(SHARED_LIBRARY)))
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Ends any streaming query, and starts a session in the mode BATCH or STREAMING. */
  void session(String mode) throws IOException {
    ask("session " + mode);
  }

  /** Runs a statement to its end. Rows read {@code +I[1, a]}, and are sorted. */
  List<String> run(String statement) throws IOException {
    return ask("run " + statement);
  }

  /** Starts a streaming query. */
  void follow(String query) throws IOException {
    ask("follow " + query);
  }

  /** Waits for the streaming query's next rows. */
  List<String> take(int rows) throws IOException {
    return ask("take " + rows);
  }

  private List<String> ask(String request) throws IOException {
    requests.write(request.replace('\n', ' ') + "\n");
    requests.flush();
    for (String line = replies.readLine(); line != null; line = replies.readLine()) {
      if (line.startsWith("error:")) {
        throw new IllegalStateException(request + " failed: " + line.replace('\t', '\n'));
      }
      if (line.startsWith("rows:")) {
        return Pattern.compile("\t")
            .splitAsStream(line.substring("rows:".length()))
            .filter(row -> !row.isEmpty())
            .sorted()
            .toList();
      }
    }
    throw new IOException("Flink's JVM ended during " + request + ": " + Files.readString(log));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
