import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import io.debezium.engine.format.KeyValueHeaderChangeEventFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends the events of Debezium's embedded engine to Kafka. Its arguments are the connector's
 * properties, Kafka's servers, the topic, and how many events it acknowledges: after a restart,
 * Debezium sends the later ones again. It prints each mark that has reached Kafka.
 */
public class DebeziumProcess {
  private static final Pattern MARK = Pattern.compile("mark-\\d+|(?<=\"snapshot\":\")incremental");

  private final KafkaProducer<String, String> producer;
  private final String topic;
  private int toAcknowledge;

  private DebeziumProcess(String[] arguments) {
    producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", arguments[1]),
            new StringSerializer(),
            new StringSerializer());
    topic = arguments[2];
    toAcknowledge = Integer.parseInt(arguments[3]);
  }

  public static void main(String[] arguments) throws IOException {
    Properties settings = new Properties();
    settings.load(Files.newBufferedReader(Path.of(arguments[0])));
    DebeziumEngine<?> engine =
        DebeziumEngine.create(
                KeyValueHeaderChangeEventFormat.of(Json.class, Json.class, Json.class))
            .using(settings)
            .using(
                (succeeded, message, failure) -> {
                  new IllegalStateException(message, failure).printStackTrace();
                  Runtime.getRuntime().halt(1);
                })
            .notifying(new DebeziumProcess(arguments)::send)
            .build();
    new Thread(engine).start();
    // It ends with the test's JVM.
    System.in.read();
    Runtime.getRuntime().halt(0);
  }

  private void send(
      List<ChangeEvent<String, String>> events,
      DebeziumEngine.RecordCommitter<ChangeEvent<String, String>> committer)
      throws InterruptedException {
    for (ChangeEvent<String, String> event : events) {
      if (event.destination().equals(topic)) {
        ProducerRecord<String, String> record =
            new ProducerRecord<>(topic, event.key(), event.value());
        event
            .headers()
            .forEach(
                header ->
                    record
                        .headers()
                        .add(header.getKey(), String.valueOf(header.getValue()).getBytes(UTF_8)));
        producer.send(record);
      }
    }
    producer.flush();
    for (ChangeEvent<String, String> event : events) {
      if (toAcknowledge-- > 0) {
        committer.markProcessed(event);
      }
    }
    committer.markBatchFinished();
    events.stream()
        .flatMap(event -> MARK.matcher(String.valueOf(event.value())).results())
        .map(mark -> mark.group())
        .distinct()
        .forEach(System.out::println);
  }
}
