package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** It runs only where a server is named, as docs/testing.md says. */
class DebeziumMySqlTest extends DebeziumServerTest<LocalMySql> {
  private static final String NUMBER = "string(cast(c AS DECIMAL(38, 4)))";
  private static final String TIMESTAMP = "date_format(c, '%Y-%m-%d %H:%i:%s.%f')";
  private static final String OUR_TIMESTAMP = "date_format(c, 'yyyy-MM-dd HH:mm:ss.SSSSSS')";
  private static final String MICROS =
      "round(time_to_sec(c) * 1000000 + microsecond(c) * if(c < '00:00', -1, 1))";

  /**
   * A column's type and two values, and how MySQL and the copy show the value c as the same text.
   */
  private record Column(String type, String low, String high, String shown, String ours) {
    Column(String type, String low, String high) {
      this(type, low, high, "c", "c");
    }
  }

  @Override
  LocalMySql startServer() throws Exception {
    return new LocalMySql();
  }

  @Override
  String table() {
    return "shop.items";
  }

  @Override
  String settings() {
    return """
        connector.class=io.debezium.connector.mysql.MySqlConnector
        database.port=%d
        database.user=root
        database.password=
        database.server.id=7
        database.include.list=shop
        signal.data.collection=shop.signals
        schema.history.internal=io.debezium.storage.file.history.FileSchemaHistory
        schema.history.internal.file.filename=history
        """
        .formatted(server.port());
  }

  @Override
  String createItems() {
    return "CREATE TABLE items (id int PRIMARY KEY, name text NOT NULL, price decimal(12, 2), note text)";
  }

  @Override
  String upsert(int id) {
    return "INSERT INTO items (id, name, price, note) VALUES (%d, 'n', %d / 100, %s) ON DUPLICATE KEY UPDATE name = 'again'"
        .formatted(id, random.nextInt(), large());
  }

  @Override
  String large() {
    return "repeat('" + random.nextInt() + "', 9)";
  }

  @Override
  void assertCopyEqualsTheDatabase(boolean added) throws Exception {
    String row = "SELECT concat_ws('|', id, name, price, note" + (added ? ", added)" : ")");
    assertThat(database.rows(row + " FROM t"))
        .hasSizeGreaterThan(5)
        .containsExactlyInAnyOrderElementsOf(server.texts(row + " FROM items"));
  }

  @Override
  List<String> expectedOfEvents() {
    String place = "if(op = 'c', regexp_extract(source, '\"pos\":.*\"row\":[0-9]+', 0), NULL)";
    return List.of("count(" + place + ") > count(DISTINCT " + place + ")", "any(op = 't')");
  }

  /** Each value comes in the first snapshot, in the binlog and in an incremental snapshot. */
  @ParameterizedTest
  @CsvSource({
    "precise, adaptive_time_microseconds, long, bytes",
    "string, connect, precise, hex",
    "double, isostring, precise, base64",
    "precise, microseconds, precise, base64-url-safe",
    "precise, nanoseconds, precise, bytes"
  })
  void everyTypeArrivesInEveryFormat(String decimals, String times, String unsigned, String bytes)
      throws Exception {
    List<Column> columns = columns(times, unsigned, bytes);
    server.execute(
        "CREATE TABLE items (id int PRIMARY KEY, name text%s)"
            .formatted(joined(columns, i -> ", c" + i + " " + columns.get(i).type)));
    for (String format : List.of("json", "bare", "avro")) {
      LocalKafka.createTopic(topic(format), 1);
    }
    server.execute(insert(columns, 10));
    String snapshot = mark();
    try (LocalRegistry registry = new LocalRegistry();
        DebeziumConnector connector =
            connector(
                """
                decimal.handling.mode=%s
                time.precision.mode=%s
                bigint.unsigned.handling.mode=%s
                binary.handling.mode=%s
                schema.name.adjustment.mode=avro
                test.formats=json,bare,avro
                bare.class=org.apache.kafka.connect.json.JsonConverter
                bare.schemas.enable=false
                bare.replace.null.with.default=false
                avro.class=io.apicurio.registry.utils.converter.AvroConverter
                avro.apicurio.registry.url=%s
                avro.apicurio.registry.auto-register=true
                avro.apicurio.registry.as-confluent=true
                avro.apicurio.registry.headers.enabled=false
                """
                    .formatted(decimals, times, unsigned, bytes, registry.url()))) {
      connector.await(snapshot);
      server.execute(insert(columns, 20) + "; " + insert(columns, 40));
      server.execute("DELETE FROM items WHERE id >= 40");
      server.execute("SET sql_log_bin = 0; " + insert(columns, 30));
      snapshot(
          connector,
          ", \"additional-conditions\": [{\"data-collection\": \"shop.items\", \"filter\": \"id >= 30\"}]");
      connector.await(mark());

      SoftAssertions softly = new SoftAssertions();
      compare(softly, columns, "json", "");
      compare(softly, columns, "avro", ", 'schema.registry.url', '" + registry.url() + "'");
      compare(
          softly,
          columns(times, unsigned, "bytes"),
          "bare",
          withoutSchemas(columns, decimals, times, bytes));
      softly.assertAll();
    }
  }

  private void compare(SoftAssertions softly, List<Column> columns, String format, String options)
      throws Exception {
    database.sql("CREATE TABLE " + format + " (id INT PRIMARY KEY) USING hudi");
    database.sql(
        DebeziumTopic.evolving(DebeziumTopic.merge(topic(format), options))
            .replace("INTO t", "INTO " + format + " t"));
    List<Row> copy =
        database
            .spark()
            .sql(
                "SELECT id%s FROM %s WHERE id > 0 ORDER BY id"
                    .formatted(
                        joined(columns, i -> ", string(" + of(columns.get(i).ours, i) + ")"),
                        format))
            .collectAsList();
    for (int i = 0; i < columns.size(); i++) {
      int field = i + 1;
      softly
          .assertThat(copy.stream().map(row -> row.getString(field)).toList())
          .as("%s in %s", columns.get(i).type, format)
          .isEqualTo(
              server.texts(
                  "SELECT cast(%s AS char) FROM items WHERE id > 0 ORDER BY id"
                      .formatted(of(columns.get(i).shown, i))));
    }
  }

  private static List<Column> columns(String times, String unsigned, String bytes) {
    // The values stay within what each mode can hold.
    String micros = times.equals("connect") ? "" : "456";
    String first = times.equals("nanoseconds") ? "'1700-01-01'" : "'1000-01-01'";
    String last = times.equals("nanoseconds") ? "'2200-12-31" : "'9999-12-31";
    boolean hasDurations = !times.matches("connect|isostring");
    String ourBytes =
        switch (bytes) {
          case "bytes" -> "hex(c)";
          case "hex" -> "upper(c)";
          default -> "hex(unbase64(translate(c, '-_', '+/')))";
        };
    List<Column> columns = new ArrayList<>();
    Collections.addAll(
        columns,
        new Column("tinyint", "-128", "127"),
        new Column("tinyint unsigned", "0", "255"),
        new Column("smallint", "-32768", "32767"),
        new Column("smallint unsigned", "0", "65535"),
        new Column("mediumint", "-8388608", "8388607"),
        new Column("mediumint unsigned", "0", "16777215"),
        new Column("int", "-2147483648", "2147483647"),
        new Column("int unsigned", "0", "4294967295"),
        new Column("bigint", "-9223372036854775808", "9223372036854775807"),
        new Column(
            "bigint unsigned",
            "0",
            unsigned.equals("long") ? "9223372036854775807" : "18446744073709551615"),
        new Column("boolean", "false", "true", "c", "int(c)"),
        new Column("bit(1)", "0", "1", "c + 0", "int(c)"),
        new Column("bit(16)", "258", "65535", "hex(reverse(cast(c AS binary)))", "hex(c)"),
        new Column("float", "-0.5", "1234.25", "cast(c AS decimal(38, 4))", NUMBER),
        new Column("double", "-0.1", "12345678901.125", "cast(c AS decimal(38, 4))", NUMBER),
        new Column("decimal(12, 2)", "-0.01", "9999999999.99", "cast(c AS decimal(38, 4))", NUMBER),
        new Column("decimal(65, 30)", "-1.5", "12345678.25", "cast(c AS decimal(38, 4))", NUMBER),
        new Column("year", "1901", "2155"),
        new Column("date", first, last + "'"),
        new Column("date", "'0000-00-00'", "'2024-00-00'", "NULL", "c"),
        new Column("date NOT NULL DEFAULT '0000-00-00'", "DEFAULT", "DEFAULT", "'1970-01-01'", "c"),
        new Column("datetime", first, last + " 23:59:59'", TIMESTAMP, OUR_TIMESTAMP),
        new Column(
            "datetime(3)",
            "'1969-12-31 23:59:59.999'",
            last + " 23:59:59.123'",
            TIMESTAMP,
            OUR_TIMESTAMP),
        new Column(
            "datetime(6)",
            "'1969-12-31 23:59:59.123" + micros + "'",
            last + " 23:59:59.123" + micros + "'",
            TIMESTAMP,
            OUR_TIMESTAMP),
        new Column("datetime", "'0000-00-00'", "'0000-00-00'", "NULL", "c"),
        new Column(
            "timestamp NULL",
            "'1970-01-01 02:00:01'",
            "'2038-01-19 03:14:07'",
            TIMESTAMP,
            OUR_TIMESTAMP),
        new Column(
            "timestamp(6) NULL",
            "'2024-01-31 10:00:00.5'",
            "'2024-07-31 00:00:00.123456'",
            TIMESTAMP,
            OUR_TIMESTAMP),
        new Column("timestamp NULL", "'0000-00-00'", "'0000-00-00'", "NULL", "c"),
        new Column(
            "time",
            hasDurations ? "'-838:59:59'" : "'00:00'",
            hasDurations ? "'838:59:59'" : "'23:59:59'",
            MICROS,
            "c"),
        new Column("time(6)", "'00:00:00.5'", "'23:59:59.123" + micros + "'", MICROS, "c"),
        new Column("char(5)", "''", "'a'"),
        new Column("varchar(40)", "' \"é😀\\n '", "'" + DebeziumTopic.PLACEHOLDER + "'"),
        new Column("varchar(5) CHARACTER SET latin1", "''", "'é'"),
        new Column("enum('a', 'b c')", "'a'", "'b c'"),
        new Column("set('a', 'b')", "''", "'a,b'"),
        new Column(
            "json", "'[]'", "'{\"a\": [1, \"é\"]}'", "replace(c, ' ', '')", "replace(c, ' ', '')"),
        new Column(
            "point SRID 0", "point(0, 0)", "point(1.5, -2)", "hex(st_asbinary(c))", "hex(c.wkb)"),
        new Column(
            "geometry",
            "point(1, 2)",
            "st_geomfromtext('LINESTRING(0 0, 1 1)')",
            "hex(st_asbinary(c))",
            "hex(c.wkb)"));
    for (String size : List.of("tiny", "", "medium", "long")) {
      columns.add(new Column(size + "text", "''", "repeat('é', 100)"));
      columns.add(new Column(size + "blob", "''", "x'00fffe'", "hex(c)", ourBytes));
    }
    columns.add(new Column("binary(4)", "x'01'", "x'00fffe00'", "hex(c)", ourBytes));
    columns.add(new Column("varbinary(4)", "''", "x'00fffe00'", "hex(c)", ourBytes));
    return columns;
  }

  /** The options for events without schemas, which the docs say these types need. */
  private String withoutSchemas(List<Column> columns, String decimals, String times, String bytes) {
    String schema = database.spark().table("json").schema().toDDL();
    for (String column : listed(columns, ".*(blob|binary).*", "").split(", ", -1)) {
      schema = schema.replace("," + column + " STRING", "," + column + " BINARY");
    }
    String unit =
        times.equals("connect")
            ? "milliseconds"
            : times.equals("nanoseconds") ? times : "microseconds";
    return ", 'schema', '%s', 'decimal.handling.mode', '%s', 'binary.handling.mode', '%s', 'timeUnit', '%s'"
        .formatted(
            schema,
            decimals + listed(columns, "bigint unsigned", "=precise"),
            bytes + listed(columns, "bit.*|point.*|geometry", "=bytes"),
            unit
                + listed(columns, "time(.6.)?", "=" + unit)
                + (times.startsWith("adaptive")
                    ? listed(columns, "datetime(.3.)?", "=milliseconds")
                    : ""));
  }

  /** The names of the columns of such types, each after a comma. */
  private static String listed(List<Column> columns, String types, String suffix) {
    return joined(columns, i -> columns.get(i).type.matches(types) ? ", c" + i + suffix : "");
  }

  /** Three rows from this id on: of low values, of high ones, and of NULL where that is allowed. */
  private static String insert(List<Column> columns, int id) {
    return "INSERT INTO items VALUES (%d, ''%s), (%1$d + 1, ''%s), (%1$d + 2, ''%s)"
        .formatted(
            id,
            joined(columns, i -> ", " + columns.get(i).low),
            joined(columns, i -> ", " + columns.get(i).high),
            joined(
                columns, i -> columns.get(i).type.contains("NOT NULL") ? ", DEFAULT" : ", NULL"));
  }

  private static String of(String expression, int column) {
    return expression.replaceAll("\\bc\\b", "c" + column);
  }

  private static String joined(List<Column> columns, IntFunction<String> part) {
    return IntStream.range(0, columns.size()).mapToObj(part).collect(Collectors.joining());
  }
}
