package io.hudisql.spark.testing;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;

/**
 * A write through {@code format("hudi")}, for whichever source answers to that.
 *
 * @param rows a query; with the option {@code checkpointLocation}, a Parquet folder to stream from
 */
public record HudiJob(
    @JsonProperty("rows") String rows,
    @JsonProperty("path") String path,
    @JsonProperty("mode") String mode,
    @JsonProperty("options") Map<String, String> options) {

  public void run(SparkSession spark) {
    Map<String, String> all = new HashMap<>(options);
    // Hudi's timeline server would listen on every interface.
    all.put("hoodie.embed.timeline.server", "false");
    if (!all.containsKey("checkpointLocation")) {
      spark.sql(rows).write().format("hudi").options(all).mode(mode).save(path);
      return;
    }
    try {
      stream(spark, all);
    } catch (TimeoutException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** Spark 2.4 declares no such exception. */
  private void stream(SparkSession spark, Map<String, String> all) throws TimeoutException {
    StreamingQuery stream =
        spark
            .readStream()
            .schema(spark.read().parquet(rows).schema())
            .parquet(rows)
            .writeStream()
            .format("hudi")
            .options(all)
            .outputMode(mode)
            .start(path);
    stream.processAllAvailable();
    stream.stop();
  }
}
