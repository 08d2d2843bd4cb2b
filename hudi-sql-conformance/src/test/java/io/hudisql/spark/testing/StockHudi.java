package io.hudisql.spark.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudisql.spark.testing.StockHudiProcess.Reply;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Hudi's own Spark SQL, in a JVM without the product. Each bundle gets one JVM, started on first
 * use and ended with this one. All tests share its session, so give tables there unique names.
 */
public final class StockHudi implements SqlEngine {
  private static final Map<List<Path>, StockHudi> RUNNING = new ConcurrentHashMap<>();
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path log;
  private final Writer requests;
  private final BufferedReader replies;

  private StockHudi(List<Path> jars) {
    Path folder = ScratchFolders.create("stock-hudi");
    log = folder.resolve("stderr.log");
    try {
      Process process =
          new ProcessBuilder(command(jars))
              .directory(folder.toFile())
              .redirectError(log.toFile())
              .start();
      requests = process.outputWriter(UTF_8);
      replies = process.inputReader(UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The release that the product is built on. */
  public static StockHudi current() {
    return withBundle(TestClasspath.hudiBundle());
  }

  public static StockHudi withBundle(Path bundleJar) {
    return withJars(List.of(bundleJar));
  }

  static StockHudi withJars(List<Path> jars) {
    return RUNNING.computeIfAbsent(
        jars.stream().map(Path::toAbsolutePath).toList(), StockHudi::new);
  }

  @Override
  public synchronized QueryResult sql(String statement) {
    Reply reply;
    try {
      requests.write(JSON.writeValueAsString(statement) + "\n");
      requests.flush();
      reply = nextReply();
    } catch (IOException failure) {
      throw new UncheckedIOException("Lost stock Hudi's JVM; see " + log, failure);
    }
    if (reply.error() != null) {
      throw new IllegalStateException("Stock Hudi failed: " + reply.error());
    }
    return reply.result();
  }

  /** Writes a query's rows with {@code format("hudi").save}, which creates the table if need be. */
  public void save(String query, Path location, Map<String, String> options) {
    run(new HudiJob(query, location.toString(), "append", options));
  }

  public void run(HudiJob job) {
    sql(StockHudiProcess.SAVE_MARK + JSON.valueToTree(job));
  }

  /** Runs a query in which {@code reread} is the folder, read under these options. */
  public synchronized List<String> rows(Path location, Map<String, String> options, String query) {
    String given =
        options.entrySet().stream()
            .map(option -> ", '%s' '%s'".formatted(option.getKey(), option.getValue()))
            .collect(joining());
    sql(
        "CREATE OR REPLACE TEMPORARY VIEW reread USING hudi OPTIONS (path '"
            + location
            + "'"
            + given
            + ")");
    return rows(query);
  }

  /** Reads the table's folder, and checks that it gives the rows that {@code engine} reads. */
  public void assertReadsSameRows(SqlEngine engine, String table) {
    assertReadsSameRows(engine, table, "true");
  }

  /** The same under a condition, by which each reader skips what it can. */
  public void assertReadsSameRows(SqlEngine engine, String table, String condition) {
    QueryResult expected = engine.sql("SELECT * FROM " + table + " WHERE " + condition);
    // Stock Hudi finds no columns in a table that was never written.
    String columns =
        expected.rows().isEmpty()
            ? "*"
            : expected.columns().stream().map(name -> "`" + name + "`").collect(joining(", "));
    Path location = engine.location(table);
    RowAssertions.assertSameRows(
        "Stock Hudi's reread of " + table,
        rows(
            location,
            optionsFor(location),
            "SELECT " + columns + " FROM reread WHERE " + condition),
        expected.rows());
  }

  /**
   * After a column is renamed or dropped the table asks for schema on read, but a reader must too.
   */
  private static Map<String, String> optionsFor(Path location) {
    String key = "hoodie.schema.on.read.enable";
    try {
      return Files.readAllLines(location.resolve(".hoodie/hoodie.properties"))
              .contains(key + "=true")
          ? Map.of(key, "true")
          : Map.of();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private Reply nextReply() throws IOException {
    for (String line = replies.readLine(); line != null; line = replies.readLine()) {
      if (line.startsWith(StockHudiProcess.REPLY_MARK)) {
        return JSON.readValue(line.substring(StockHudiProcess.REPLY_MARK.length()), Reply.class);
      }
    }
    throw new IOException("It ended without a reply");
  }

  private static List<String> command(List<Path> jars) {
    List<String> command = ChildJvm.command();
    // Hudi's bloom index has Kryo copy a lock.
    command.add("--add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED");
    command.add("-cp");
    command.add(
        Stream.concat(TestClasspath.ofStockSpark().stream(), jars.stream())
            .map(Path::toString)
            .collect(joining(File.pathSeparator)));
    command.add(StockHudiProcess.class.getName());
    return command;
  }
}
