package io.hudisql.spark.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The JVM behind {@link StockHudi}. It answers each line of input, a statement as a JSON string,
 * with one {@link Reply}, and ends when its input does.
 */
final class StockHudiProcess {
  /** Starts each reply's line, since the JVM and libraries print to standard output too. */
  static final String REPLY_MARK = "reply:";

  // Spark 2.4's Jackson is older than records, so their parts are named.
  record Reply(
      @JsonProperty("result") @Nullable QueryResult result,
      @JsonProperty("error") @Nullable String error) {}

  /** Starts a request that is a {@link HudiJob}, in JSON, rather than SQL. */
  static final String SAVE_MARK = "save:";

  private StockHudiProcess() {}

  public static void main(String[] args) throws IOException {
    PrintStream replies = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    SparkSession spark =
        LineSpecifics.LINE
            .forStockHudi(LocalSpark.builder(Path.of("warehouse").toAbsolutePath()))
            .config("spark.sql.extensions", "org.apache.spark.sql.hudi.HoodieSparkSessionExtension")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")

            // Hudi's timeline server would listen on every interface.
            .config("hoodie.embed.timeline.server", false)
            .getOrCreate();
    ObjectMapper json = new ObjectMapper();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      Reply reply = answer(spark, json.readValue(line, String.class));
      replies.println(REPLY_MARK + json.writeValueAsString(reply));
    }
    // Hudi leaves threads behind that would keep the JVM alive.
    System.exit(0);
  }

  private static Reply answer(SparkSession spark, String statement) {
    try {
      if (statement.startsWith(SAVE_MARK)) {
        new ObjectMapper()
            .readValue(statement.substring(SAVE_MARK.length()), HudiJob.class)
            .run(spark);
        return new Reply(null, null);
      }
      return new Reply(QueryResult.of(spark.sql(statement)), null);
    } catch (Exception | LinkageError | AssertionError failure) {
      return new Reply(null, Failures.describe(failure));
    }
  }
}
