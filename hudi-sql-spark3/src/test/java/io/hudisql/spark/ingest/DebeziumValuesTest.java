package io.hudisql.spark.ingest;

import static io.hudisql.spark.ingest.DebeziumTopic.PLACEHOLDER;
import static io.hudisql.spark.ingest.DebeziumTopic.evolving;
import static io.hudisql.spark.ingest.DebeziumTopic.postgres;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.hudisql.spark.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The types and values of Debezium's formats and modes. */
class DebeziumValuesTest {
  private static final String PASSWORD = "not-for-logs";
  private static final String DECIMAL =
      "'bytes', 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': ";
  private static final String TIME = "'int64', 'name': 'io.debezium.time.";
  private static final String ISO = "'string', 'name': 'io.debezium.time.";
  private static final String CONNECT = "'int64', 'name': 'org.apache.kafka.connect.data.";
  private static final String NTZ = "timestamp_ntz 2024-01-31 10:00:00.123";

  /** A type in Kafka Connect's JSON, a value, and the column that they make. */
  private static final String[][] TYPED = {
    {DECIMAL + "{'scale': '2', 'connect.decimal.precision': '9'}", "'+y4='", "decimal(9,2) -12.34"},
    {DECIMAL + "{'scale': '0'}", "'AP//////////'", "decimal(38,0) 18446744073709551615"},
    {
      DECIMAL + "{'scale': '2', 'connect.decimal.precision': '22'}",
      "12345678901234567890.12",
      "decimal(22,2) 12345678901234567890.12"
    },
    {DECIMAL + "{'scale': '-2', 'connect.decimal.precision': '2'}", "'DA=='", "decimal(4,0) 1200"},
    {
      "'struct', 'name': 'io.debezium.data.VariableScaleDecimal'",
      "{'scale': 1, 'value': 'Dw=='}",
      "decimal(38,18) 1.500000000000000000"
    },
    {"'double'", "'NaN'", "double NaN"},
    {"'float'", "0.1", "float 0.1"},
    {"'int16'", "7", "smallint 7"},
    {"'boolean'", "true", "boolean true"},
    {"'bytes'", "'YWI='", "binary ab"},
    {TIME + "Date'", "-1", "date 1969-12-31"},
    {CONNECT + "Date'", "19753", "date 2024-01-31"},
    {ISO + "IsoDate'", "'2024-01-31Z'", "date 2024-01-31"},
    {TIME + "Timestamp'", "1706695200123", NTZ},
    {CONNECT + "Timestamp'", "1706695200123", NTZ},
    {TIME + "MicroTimestamp'", "1706695200123456", NTZ + "456"},
    {TIME + "NanoTimestamp'", "-1", "timestamp_ntz 1969-12-31 23:59:59.999999"},
    {ISO + "IsoTimestamp'", "'2024-01-31T10:00:00.123Z'", NTZ},
    {ISO + "ZonedTimestamp'", "'2024-01-31T12:00:00.5+02:00'", "timestamp 2024-01-31 10:00:00.5"},
    {TIME + "Time'", "1500", "bigint 1500000"},
    {CONNECT + "Time'", "1500", "bigint 1500000"},
    {TIME + "MicroTime'", "-1500000", "bigint -1500000"},
    {TIME + "NanoTime'", "1500000000", "bigint 1500000"},
    {ISO + "IsoTime'", "'00:00:01.5Z'", "bigint 1500000"},
    {
      "'array', 'items': {'type': " + TIME + "Date'}", "[0, null]", "array<date> [1970-01-01, null]"
    },
    {
      "'map', 'keys': {'type': 'string'}, 'values': {'type': 'string'}",
      "{'a': 'b'}",
      "map<string,string> {a -> b}"
    },
    {
      "'map', 'keys': {'type': 'int32'}, 'values': {'type': 'double'}",
      "[[1, 0.5]]",
      "map<int,double> {1 -> 0.5}"
    },
    {
      "'struct', 'fields': [{'field': 'x', 'type': 'double'}]",
      "{'x': 1.0}",
      "struct<x:double> {1.0}"
    }
  };

  private final TestDatabase database = new TestDatabase();
  private DebeziumTopic topic;

  @BeforeEach
  void createTableAndTopic() throws Exception {
    database.sql("SET TIME ZONE 'UTC'");
    database.sql("CREATE TABLE t (id INT PRIMARY KEY) USING hudi");
    topic = new DebeziumTopic(database.name(), 1);
  }

  @Test
  void embeddedSchemaGivesTypesInEveryMode() throws Exception {
    String fields =
        joined(TYPED.length, i -> ", {'field': 'c" + i + "', 'type': " + TYPED[i][0] + "}");
    String values = joined(TYPED.length, i -> ", 'c" + i + "': " + TYPED[i][1]);
    sendWithSchema(1, ", {'field': 'dropped', 'type': 'int32'}", ", 'dropped': 1");
    sendWithSchema(2, fields, values);
    sendWithSchema(3, fields, values);

    database.sql(evolving(topic.merge("")));

    assertThat(database.spark().table("t").columns()).hasSize(1 + TYPED.length);
    String shown = joined(TYPED.length, i -> ", typeof(c%d) || ' ' || string(c%1$d)".formatted(i));
    String expected = joined(TYPED.length, i -> "|" + TYPED[i][2]);
    assertThat(database.rows("SELECT id" + shown + " FROM t"))
        .containsExactly("1" + "|NULL".repeat(TYPED.length), "2" + expected, "3" + expected);
  }

  @Tag("long")
  @Test
  void newColumnIsLeftOutWithoutEvolutionAndNeverMissedWithIt() throws Exception {
    sendWithSchema(1, ", {'field': 'a', 'type': 'int32'}", ", 'a': 1");
    database.sql(topic.merge(""));
    assertThat(database.rows("SELECT * FROM t")).containsExactly("1");

    String call = LocalKafka.readNew(topic.name, ", 'decode', 'debezium'");
    database.spark().sql("SELECT * FROM " + call).createTempView("analysed_before");
    sendWithSchema(2, ", {'field': 'b', 'type': 'int32'}", ", 'b': 2");
    assertThat(database.error(evolving(topic.merge("").replace(call, "analysed_before"))))
        .contains("HUDI_SOURCE_CHANGED", "gained the column b");
    database.sql(evolving(topic.merge("")));
    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|NULL", "2|2");
  }

  @Test
  void withoutSchemasItAsksForWhatEventsDoNotSay() throws Exception {
    topic.send(
        topic.event(
            "c",
            10,
            1,
            ", 'price': '1234', 'a': 1706695200123, 'b': 1706695200123456, 'c': 1500, 'day': 19753, 'photo': '6162', 'ok': 1"));
    String options =
        ", 'schema', 'id INT, price DECIMAL(9, 2), a TIMESTAMP, b TIMESTAMP_NTZ, c BIGINT, day DATE, photo BINARY, ok BOOLEAN'";
    for (String[] needed :
        new String[][] {
          {"decimal.handling.mode", "precise"},
          {"timeUnit", "milliseconds, b=microseconds, c=milliseconds"},
          {"binary.handling.mode", "hex"}
        }) {
      assertThat(database.error(evolving(topic.merge(options))))
          .contains("HUDI_INVALID_ARGUMENT", "Set '" + needed[0], "partition 0, offset 0");
      options += ", '" + needed[0] + "', '" + needed[1] + "'";
    }
    database.sql(evolving(topic.merge(options)));
    topic.send(
        topic.event("c", 11, 2, ", 'price': '1234'"), topic.event("c", 12, 3, ", 'price': 0.1"));
    database.sql(topic.merge(options.replace("precise", "precise, PRICE=string")));

    assertThat(database.rows("SELECT id, price FROM t"))
        .containsExactly("1|-26588.24", "2|1234.00", "3|0.10");
    assertThat(
            database.rows(
                "SELECT string(a), string(b), c, day, string(photo), ok FROM t WHERE id = 1"))
        .containsExactly(
            "2024-01-31 10:00:00.123|2024-01-31 10:00:00.123456|1500000|2024-01-31|ab|true");

    topic.send(topic.event("c", 13, 4, ", 'price': 'n/a'"));
    assertThat(database.error(topic.merge(options))).contains("'n/a' does not fit DECIMAL(9,2)");
  }

  @Tag("long")
  @Test
  void placeholderIsKnownInEveryType() throws Exception {
    String options =
        ", 'binary.handling.mode', 'bytes', 'schema', 'id INT, photo BINARY, tags ARRAY<STRING>, scores ARRAY<BIGINT>, ids ARRAY<STRING>, attrs STRING, pairs MAP<STRING, STRING>'";
    String row =
        ", 'photo': '%s', 'tags': ['%s'], 'scores': %s, 'ids': ['%s'], 'attrs': '{\\'%2$s\\':\\'%2$s\\'}', 'pairs': {'%2$s': '%2$s'}";
    byte[] bytes = PLACEHOLDER.getBytes(UTF_8);
    topic.send(topic.event("c", 10, 1, row.formatted("Yg==", "a", "[3]", "u")));
    database.sql(evolving(topic.merge(options)));
    List<String> before = database.rows("SELECT to_json(struct(*)) FROM t");

    topic.send(
        topic.event(
            "u",
            11,
            1,
            row.formatted(
                Base64.getEncoder().encodeToString(bytes),
                PLACEHOLDER,
                Arrays.toString(bytes),
                UUID.nameUUIDFromBytes(bytes))));
    assertThat(database.rows(topic.merge(options))).containsExactly("1|1|0|0|0");
    assertThat(database.rows("SELECT to_json(struct(*)) FROM t")).isEqualTo(before);
  }

  @Test
  void avroGetsItsSchemasFromARegistryAndShowsNoPassword() throws Exception {
    String key = "{'type': 'record', 'name': 'Key', 'fields': [{'name': 'id', 'type': 'int'}]}";
    String row =
        """
        {'type': 'record', 'name': 'Value', 'fields': [{'name': 'id', 'type': 'int'},
          {'name': 'price', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'scale': 2, 'precision': 9,
            'connect.name': 'org.apache.kafka.connect.data.Decimal', 'connect.parameters': {'scale': '2', 'connect.decimal.precision': '9'}}},
          {'name': 'at', 'type': {'type': 'long', 'connect.name': 'io.debezium.time.MicroTimestamp'}},
          {'name': 'note', 'type': ['null', 'string'], 'default': null}]}""";
    String envelope =
        """
        {'type': 'record', 'name': 'Envelope', 'fields': [{'name': 'before', 'type': ['null', %s]},
          {'name': 'after', 'type': ['null', 'Value']}, {'name': 'op', 'type': 'string'}]}""";
    Map<String, Object> answers =
        Map.of(
            "/schemas/ids/1", Map.of("schema", quoted(key)),
            "/subjects/row/versions/3", Map.of("schema", quoted(row)),
            "/schemas/ids/2",
                Map.of(
                    "schema",
                    quoted(envelope.formatted("'Value'")),
                    "references",
                    List.of(Map.of("name", "Value", "subject", "row", "version", 3))));
    String event =
        "{'before': null, 'op': '%s', 'after': {'Value': {'id': %d, 'price': '\\u0004\\u00d2', 'at': %d, 'note': {'string': '%s'}}}}";
    for (Object[] values :
        new Object[][] {{"c", 1, 0, "large"}, {"u", 1, 1, PLACEHOLDER}, {"c", 2, 0, "gone"}}) {
      topic.send(
          0,
          avro(1, key, "{'id': " + values[1] + "}"),
          avro(2, envelope.formatted(row), event.formatted(values)),
          null);
    }
    topic.send(0, avro(1, key, "{'id': 2}"), null, null);

    HttpServer registry = registry(answers);
    String address = "127.0.0.1:" + registry.getAddress().getPort();
    String url = ", 'schema.registry.url', 'http://" + address + "/'";
    String merge =
        evolving(
            topic.merge(url + ", 'schema.registry.basic.auth.user.info', 'etl:" + PASSWORD + "'"));
    try {
      assertThat(database.error(topic.merge(""))).contains("'schema.registry.url' is needed");
      assertThat(database.error(merge.replace("etl:", "other:")))
          .contains("HUDI_SCHEMA_REGISTRY_FAILED", "401")
          .doesNotContain(PASSWORD);
      assertThat(database.error(topic.merge(url.replace("//", "//etl:" + PASSWORD + "@"))))
          .contains("password go in")
          .doesNotContain(PASSWORD);
      assertThat(database.rows("EXPLAIN EXTENDED " + merge).toString())
          .contains("MERGE")
          .doesNotContain(PASSWORD);
      database.sql(merge);
      assertThat(database.rows("SELECT id, price, string(at), note FROM t"))
          .containsExactly("1|12.34|1970-01-01 00:00:00.000001|large");

      topic.send(0, avro(1, key, "{'id': 3}"), avro(7, key, "{'id': 3}"), null);
      assertThat(database.error(merge)).contains("partition 0, offset 4", "no Avro schema 7");
    } finally {
      registry.stop(0);
    }
    // A registry that is down makes no event a bad one.
    assertThat(
            database.error(
                evolving(topic.merge(url + ", 'schema', 'id INT', 'rejectsTable', 'rejects'"))))
        .contains("HUDI_SCHEMA_REGISTRY_FAILED", address);
    try (Stream<Path> files = Files.walk(database.location("t"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain(PASSWORD);
      }
    }
  }

  private static HttpServer registry(Map<String, Object> answers) throws IOException {
    String user =
        "Basic " + Base64.getEncoder().encodeToString(("etl:" + PASSWORD).getBytes(UTF_8));
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        request -> {
          boolean isAllowed = user.equals(request.getRequestHeaders().getFirst("Authorization"));
          Object answer = isAllowed ? answers.get(request.getRequestURI().getPath()) : null;
          byte[] body =
              new ObjectMapper()
                  .writeValueAsBytes(
                      answer != null ? answer : Map.of("error_code", isAllowed ? 40403 : 401));
          request.sendResponseHeaders(answer != null ? 200 : isAllowed ? 404 : 401, body.length);
          request.getResponseBody().write(body);
          request.close();
        });
    server.start();
    return server;
  }

  /** In Confluent's wire format, from Avro's JSON. */
  private static byte[] avro(int id, String schemaText, String json) throws IOException {
    Schema schema = new Schema.Parser().parse(quoted(schemaText));
    Object record =
        new GenericDatumReader<>(schema)
            .read(null, DecoderFactory.get().jsonDecoder(schema, quoted(json)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
    new GenericDatumWriter<>(schema)
        .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }

  private void sendWithSchema(int id, String fields, String values) throws Exception {
    DebeziumTopic.Event bare = topic.event("c", postgres(10L + id), id, values);
    String struct = "'type': 'struct', 'fields': [{'field': 'id', 'type': 'int32'}%s]";
    String wrapped = "{'schema': {%s}, 'payload': %s}";
    topic.send(
        new DebeziumTopic.Event(
            0,
            wrapped.formatted(struct.formatted(""), bare.key()),
            wrapped.formatted(
                "'type': 'struct', 'fields': [{'field': 'after', "
                    + struct.formatted(fields)
                    + "}]",
                bare.value()),
            null));
  }

  private static String quoted(String json) {
    return json.replace('\'', '"');
  }

  private static String joined(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
  }
}
