package io.hudisql.bench;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_json;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Properties;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/**
 * The steps that SQL cannot say, with a broker in the engine's JVM. {@code PRODUCE name query} puts
 * rows into a topic, as JSON unless they have a {@code value}, and {@code STREAM name INTO table}
 * upserts them by the engine's sink.
 */
final class KafkaSteps {
  private static final Pattern STEP = Pattern.compile("(?s)(PRODUCE|STREAM) (\\w+) (?:INTO )?(.*)");

  private static final int BATCHES = 4;

  private final SparkSession spark;
  private final Engine engine;
  private final String tableType;
  private final String servers;

  KafkaSteps(SparkSession spark, Engine engine, String tableType) {
    this.spark = spark;
    this.engine = engine;
    this.tableType = tableType;
    this.servers = startBroker();
    spark.conf().set("kafka.servers", servers);
  }

  void run(String text) {
    Matcher step = STEP.matcher(text);
    if (!step.matches()) {
      throw new IllegalArgumentException("Not a step: " + text);
    }
    String topic = spark.catalog().currentDatabase() + "-" + step.group(2);
    String batch = "kafka.batch." + step.group(2);
    if (step.group(1).equals("STREAM")) {
      stream(topic, spark.conf().get(batch), step.group(3));
      return;
    }
    Dataset<Row> rows = spark.sql(step.group(3));
    (rows.schema().getFieldIndex("value").isDefined()
            ? rows
            : rows.selectExpr("to_json(struct(*)) AS value"))
        .write()
        .format("kafka")
        .option("kafka.bootstrap.servers", servers)
        // While a new topic has no leader yet, a later request could overtake the first.
        .option("kafka.max.in.flight.requests.per.connection", 1)
        .option("topic", topic)
        .save();
    spark.conf().set("kafka.topic." + step.group(2), topic);
    // Spark rounds each partition's share down, which must not leave a last tiny batch.
    spark.conf().set(batch, rows.count() / BATCHES + 100);
  }

  private void stream(String topic, String batchSize, String table) {
    Dataset<Row> target = spark.table(table);
    String[] meta =
        Arrays.stream(target.columns())
            .filter(name -> name.startsWith("_hoodie"))
            .toArray(String[]::new);
    DataStreamWriter<Row> sink =
        spark
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", servers)
            .option("subscribe", topic)
            .option("startingOffsets", "earliest")
            .option("maxOffsetsPerTrigger", batchSize)
            .load()
            .select(from_json(col("value").cast("string"), target.drop(meta).schema()).as("row"))
            .select("row.*")
            .writeStream()
            .trigger(Trigger.AvailableNow())
            .option("checkpointLocation", Paths.get(topic).toAbsolutePath().toString());
    if (engine == Engine.OURS) {
      sink.format("hudi-sql").option("table", table);
    } else {
      sink.format("hudi")
          .option(
              "path",
              Paths.get("warehouse", spark.catalog().currentDatabase() + ".db", table)
                  .toAbsolutePath()
                  .toString())
          .option("hoodie.table.name", table)
          .option("hoodie.datasource.write.operation", "upsert")
          .option(
              "hoodie.datasource.write.table.type",
              tableType.equals("cow") ? "COPY_ON_WRITE" : "MERGE_ON_READ")
          .option("hoodie.datasource.write.streaming.checkpoint.identifier", topic)
          .option("hoodie.parquet.compression.codec", "zstd");
    }
    try {
      sink.start().awaitTermination();
    } catch (StreamingQueryException | TimeoutException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static String startBroker() {
    Properties settings = new Properties();
    Path shared = Paths.get(System.getProperty("hudisql.root"), "conf", "kafka.properties");
    try (Reader text = Files.newBufferedReader(shared)) {
      settings.load(text);
      String broker = freeAddress();
      String controller = freeAddress();
      settings.setProperty("listeners", "PLAINTEXT://" + broker + ",CONTROLLER://" + controller);
      settings.setProperty("controller.quorum.voters", "1@" + controller);
      settings.setProperty("auto.create.topics.enable", "true");
      settings.setProperty("num.partitions", "4");
      settings.setProperty("log.dirs", "kafka");
      Files.write(
          Files.createDirectory(Paths.get("kafka")).resolve("meta.properties"),
          Arrays.asList("version=1", "node.id=1", "cluster.id=" + Uuid.randomUuid()));
      new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM, scala.Option.empty())
          .startup();
      return broker;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String freeAddress() throws IOException {
    return "127.0.0.1:" + FreePorts.next();
  }
}
