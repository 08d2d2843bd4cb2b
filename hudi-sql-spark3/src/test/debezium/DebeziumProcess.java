import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;

/**
 * Sends the events of Debezium's embedded engine to Kafka, and prints each mark that has arrived.
 * Its argument is a file of the connector's properties, and of these:
 *
 * <ul>
 *   <li>{@code test.servers}, Kafka's, and {@code test.topic}, whose events are sent;
 *   <li>{@code test.acknowledged}: after a restart, Debezium sends all but so many events again;
 *   <li>{@code test.formats}, each with a converter under {@code FORMAT.class} and its settings
 *       under {@code FORMAT.}, whose output goes to the topic {@code TOPIC.FORMAT}.
 * </ul>
 */
public class DebeziumProcess {
  private static final Pattern MARK = Pattern.compile("mark-\\d+|(?<=snapshot=)incremental");

  private final KafkaProducer<byte[], byte[]> producer;
  private final String topic;
  private final Map<String, Converter> keys = new HashMap<>();
  private final Map<String, Converter> values = new HashMap<>();
  private int toAcknowledge;

  private DebeziumProcess(Properties settings) throws ReflectiveOperationException {
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", settings.get("test.servers")),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    topic = settings.getProperty("test.topic");
    toAcknowledge = Integer.parseInt(settings.getProperty("test.acknowledged"));
    for (String format : settings.getProperty("test.formats").split(",")) {
      keys.put(format, converter(settings, format + ".", true));
      values.put(format, converter(settings, format + ".", false));
    }
  }

  private static Converter converter(Properties settings, String prefix, boolean isForKeys)
      throws ReflectiveOperationException {
    Map<String, String> own = new HashMap<>();
    settings.stringPropertyNames().stream()
        .filter(name -> name.startsWith(prefix))
        .forEach(name -> own.put(name.substring(prefix.length()), settings.getProperty(name)));
    Converter converter =
        (Converter) Class.forName(own.remove("class")).getConstructor().newInstance();
    converter.configure(own, isForKeys);
    return converter;
  }

  public static void main(String[] arguments) throws Exception {
    Properties settings = new Properties();
    settings.load(Files.newBufferedReader(Path.of(arguments[0])));
    DebeziumEngine<?> engine =
        DebeziumEngine.create(Connect.class)
            .using(settings)
            .using(
                (succeeded, message, failure) -> {
                  new IllegalStateException(message, failure).printStackTrace();
                  Runtime.getRuntime().halt(1);
                })
            .notifying(new DebeziumProcess(settings)::send)
            .build();
    new Thread(engine).start();
    // It ends with the test's JVM.
    System.in.read();
    Runtime.getRuntime().halt(0);
  }

  private void send(
      List<ChangeEvent<SourceRecord, SourceRecord>> events,
      DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
      throws InterruptedException {
    List<SourceRecord> records =
        events.stream().map(ChangeEvent::value).filter(one -> one.topic().equals(topic)).toList();
    records.forEach(record -> keys.keySet().forEach(format -> send(record, format)));
    producer.flush();
    for (ChangeEvent<SourceRecord, SourceRecord> event : events) {
      if (toAcknowledge-- > 0) {
        committer.markProcessed(event);
      }
    }
    committer.markBatchFinished();
    records.stream()
        .flatMap(record -> MARK.matcher(String.valueOf(record.value())).results())
        .map(mark -> mark.group())
        .distinct()
        .forEach(System.out::println);
  }

  private void send(SourceRecord event, String format) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            topic + "." + format,
            keys.get(format).fromConnectData(topic, event.keySchema(), event.key()),
            values.get(format).fromConnectData(topic, event.valueSchema(), event.value()));
    event
        .headers()
        .forEach(
            header ->
                record.headers().add(header.key(), String.valueOf(header.value()).getBytes(UTF_8)));
    producer.send(record);
  }
}
