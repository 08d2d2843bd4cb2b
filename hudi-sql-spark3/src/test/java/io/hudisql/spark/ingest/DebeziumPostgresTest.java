package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;

class DebeziumPostgresTest extends DebeziumServerTest<LocalPostgres> {
  private static final String COLUMNS =
      "id, name, price, ratio, born, made, seen, note, photo, scores";

  @Override
  LocalPostgres startServer() throws IOException {
    return new LocalPostgres();
  }

  @Override
  String table() {
    return "public.items";
  }

  @Override
  String settings() {
    return """
        connector.class=io.debezium.connector.postgresql.PostgresConnector
        plugin.name=pgoutput
        database.port=%d
        database.user=test
        database.password=%s
        database.dbname=postgres
        signal.data.collection=public.signals
        """
        .formatted(server.port(), LocalPostgres.PASSWORD);
  }

  @Override
  String createItems() {
    return """
        CREATE TABLE items (id int PRIMARY KEY, name text NOT NULL, price numeric(12, 2), ratio numeric, born date,
          made timestamp(3), seen timestamptz, note text, photo bytea, scores int[]);
        ALTER TABLE items ALTER note SET STORAGE EXTERNAL, ALTER photo SET STORAGE EXTERNAL, ALTER scores SET STORAGE EXTERNAL""";
  }

  @Override
  void assertCopyEqualsTheDatabase(boolean added) {
    String columns = COLUMNS + (added ? ", added" : "");
    database
        .spark()
        .read()
        .format("jdbc")
        .options(
            Map.of(
                "url",
                server.url(),
                "password",
                LocalPostgres.PASSWORD,
                "query",
                "SELECT " + columns.replace("ratio", "ratio::numeric(38, 18)") + " FROM items"))
        .load()
        .createOrReplaceTempView("original");
    String shown = columns.replaceAll("note|photo|scores", "hash($0)");
    assertThat(database.rows("SELECT string(struct(" + shown + ")) FROM t"))
        .hasSizeGreaterThan(5)
        .containsExactlyElementsOf(
            database.rows("SELECT string(struct(" + shown + ")) FROM original"));
  }

  /** Repeats, and placeholders in updates and in changes of key. */
  @Override
  List<String> expectedOfEvents() {
    return List.of(
        "count_if(op = 'u') > count(DISTINCT key, if(op = 'u', get_json_object(source, '$.lsn'), NULL))",
        "any(op = 'u' AND event LIKE '%unavailable%')",
        "any(op = 'c' AND event LIKE '%unavailable%')");
  }

  @Override
  String upsert(int id) {
    return """
        INSERT INTO items (%s) VALUES (%d, 'n', %d / 100.0, %d * 0.001, date '1960-01-01' + %d,
          timestamp '2024-01-31' + interval '%d ms', timestamptz '2024-01-31 00:00+02' + interval '%d us',
          %s, %s::bytea, array_fill(%d, ARRAY[600]))
        ON CONFLICT (id) DO UPDATE SET seen = excluded.seen"""
        .formatted(
            COLUMNS,
            id,
            random.nextInt(),
            random.nextInt(),
            random.nextInt(30_000),
            random.nextInt(),
            random.nextInt(),
            large(),
            large(),
            random.nextInt());
  }

  @Override
  String large() {
    return "repeat(md5('" + random.nextInt() + "'), 80)";
  }
}
