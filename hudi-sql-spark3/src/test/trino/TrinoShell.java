import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.trino.plugin.hudi.HudiPlugin;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.testing.QueryRunner;
import io.trino.testing.StandaloneQueryRunner;
import io.trino.testing.TestingSession;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/**
 * A Trino server with the Hudi and Iceberg connectors, on the metastore and S3 server given. It
 * answers each line of its input with a "row" line for each row, and then a "done" or "error" line.
 */
public final class TrinoShell {
  private TrinoShell() {}

  public static void main(String[] args) {
    // Trino's logging takes the standard streams over.
    PrintStream out = System.out;
    QueryRunner trino =
        new StandaloneQueryRunner(
            TestingSession.testSessionBuilder().setCatalog("hudi").setSchema("lake").build());
    trino.installPlugin(new HudiPlugin());
    trino.installPlugin(new IcebergPlugin());
    Map<String, String> settings =
        Map.of(
            "hive.metastore.uri", args[0],
            "fs.s3.enabled", "true",
            "s3.endpoint", args[1],
            "s3.region", "us-east-1",
            "s3.path-style-access", "true",
            "s3.aws-access-key", "test",
            "s3.aws-secret-key", "test");
    trino.createCatalog("hudi", "hudi", settings);
    trino.createCatalog("iceberg", "iceberg", settings);
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(query -> answer(trino, query, out));
    System.exit(0);
  }

  private static void answer(QueryRunner trino, String query, PrintStream out) {
    try {
      for (var row : trino.execute(query).getMaterializedRows()) {
        out.println("row " + row.getFields().stream().map(TrinoShell::print).collect(joining("|")));
      }
      out.println("done");
    } catch (RuntimeException failure) {
      failure.printStackTrace();
      out.println("error " + failure.toString().replace('\n', ' '));
    }
    out.flush();
  }

  /** As spark-sql prints a value. */
  private static String print(Object value) {
    return switch (value) {
      case null -> "NULL";
      case List<?> texts ->
          texts.stream().map(t -> "\"" + t + "\"").collect(joining(",", "[", "]"));
      // Trino pads a timestamp, and names its zone.
      default -> value.toString().replaceFirst("(:\\d\\d\\.\\d*[1-9])0+( UTC)?$", "$1");
    };
  }
}
