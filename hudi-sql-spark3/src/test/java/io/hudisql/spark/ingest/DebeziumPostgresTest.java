package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A copy follows a real PostgreSQL through a real Debezium and Kafka. */
@Tag("long")
class DebeziumPostgresTest {
  private static final int KEYS = 60;
  private static final int FIRST_ROWS = 30;
  private static final String COLUMNS =
      "id, name, price, ratio, born, made, seen, note, photo, scores";

  private final TestDatabase database = new TestDatabase();
  private final Random random = new Random(Long.getLong("hudisql.seed", 1));
  private final String topic = DebeziumConnector.topic(database.name());
  private LocalPostgres postgres;
  private String columns = COLUMNS;
  private int marks;

  @BeforeEach
  void startPostgres() throws Exception {
    postgres = new LocalPostgres();
    postgres.execute(
        """
        CREATE TABLE items (id int PRIMARY KEY, name text NOT NULL, price numeric(12, 2), ratio numeric, born date,
          made timestamp(3), seen timestamptz, note text, photo bytea, scores int[]);
        ALTER TABLE items ALTER note SET STORAGE EXTERNAL, ALTER photo SET STORAGE EXTERNAL, ALTER scores SET STORAGE EXTERNAL;
        CREATE TABLE signals (id varchar(42) PRIMARY KEY, type varchar(32) NOT NULL, data varchar(2048))""");
    LocalKafka.createTopic(topic, 3);
    database.sql("SET TIME ZONE 'UTC'");
    database.sql("CREATE TABLE t (id INT PRIMARY KEY) USING hudi TBLPROPERTIES (type = 'mor')");
  }

  @AfterEach
  void stopPostgres() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @Test
  void copyEqualsTheDatabase() throws Exception {
    for (int id = 0; id < FIRST_ROWS; id++) {
      postgres.execute(insert(id));
    }
    String snapshot = mark();
    try (DebeziumConnector connector = connector(FIRST_ROWS + 20)) {
      connector.await(snapshot);
      transact(40);
      catchUp(connector);
      transact(40);
      connector.await(mark());
      merge(", 'maxRecords', '30'");
      transact(10);
    }

    transact(10);
    try (DebeziumConnector connector = connector(Integer.MAX_VALUE)) {
      postgres.execute("ALTER TABLE items ADD COLUMN added smallint");
      postgres.execute("UPDATE items SET added = id WHERE id % 3 = 0");
      columns += ", added";
      transact(20);
      catchUp(connector);

      transact(10);
      postgres.execute("TRUNCATE items");
      transact(40);
      catchUp(connector);

      database.sql("DELETE FROM t WHERE id % 2 = 0");
      postgres.execute(
          "INSERT INTO signals VALUES ('1', 'execute-snapshot', '{\"data-collections\": [\"public.items\"]}')");
      connector.await("incremental");
      transact(10);
      catchUp(connector);
    }

    assertThat(
            database
                .spark()
                .read()
                .format("kafka")
                .options(Map.of("kafka.bootstrap.servers", LocalKafka.SERVERS, "subscribe", topic))
                .load()
                .selectExpr(
                    "string(key) AS key", "get_json_object(string(value), '$.payload') AS event")
                .selectExpr(
                    "key",
                    "event",
                    "get_json_object(event, '$.op') AS op",
                    "get_json_object(event, '$.source.lsn') AS lsn")
                .selectExpr(
                    "count_if(op = 'u') > count(DISTINCT key, if(op = 'u', lsn, NULL))",
                    "any(op = 'u' AND event LIKE '%unavailable%')",
                    "any(op = 'c' AND event LIKE '%unavailable%')")
                .first()
                .mkString(" "))
        .as("there were repeats, and placeholders in updates and in changes of key")
        .isEqualTo("true true true");
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  private DebeziumConnector connector(int acknowledged) throws IOException {
    return new DebeziumConnector(database.folder(), postgres, database.name(), acknowledged);
  }

  private void catchUp(DebeziumConnector connector) throws Exception {
    connector.await(mark());
    merge("");
    database
        .spark()
        .read()
        .format("jdbc")
        .options(
            Map.of(
                "url",
                postgres.url(),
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

  private void merge(String options) {
    database.sql(DebeziumTopic.evolving(DebeziumTopic.merge(topic, options)));
  }

  /** Makes a change whose event can be waited for. */
  private String mark() throws SQLException {
    marks++;
    postgres.execute("INSERT INTO items (id, name) VALUES (-%d, 'mark-%1$d')".formatted(marks));
    return "mark-" + marks;
  }

  /** Two sessions take turns, one on the lower keys and one on the upper. */
  private void transact(int statements) throws SQLException {
    try (Connection lower = postgres.connect();
        Connection upper = postgres.connect()) {
      lower.setAutoCommit(false);
      upper.setAutoCommit(false);
      for (int i = 0; i < statements; i++) {
        int half = random.nextInt(2);
        Connection session = half == 0 ? lower : upper;
        try (java.sql.Statement statement = session.createStatement()) {
          statement.execute(change(half * KEYS / 2));
        }
        int end = random.nextInt(12);
        if (end == 0) {
          session.rollback();
        } else if (end < 4) {
          session.commit();
        }
      }
      upper.commit();
      lower.commit();
    }
  }

  private String change(int least) {
    int id = least + random.nextInt(KEYS / 2);
    int other = least + random.nextInt(KEYS / 2);
    String some = " WHERE id BETWEEN " + Math.max(least, id - 3) + " AND " + id;
    return switch (random.nextInt(8)) {
      case 0 -> "DELETE FROM items WHERE id = " + id;
      case 1 -> "UPDATE items SET price = price + 0.01, name = name || '''\"é'" + some;
      case 2 -> "UPDATE items SET note = " + (random.nextBoolean() ? "NULL" : large()) + some;
      case 3, 4 ->
          "UPDATE items SET id = %d WHERE id = (SELECT max(id) FROM items%s) AND NOT EXISTS (SELECT FROM items WHERE id = %1$d)"
              .formatted(other, some);
      default -> insert(id) + "; " + insert(other);
    };
  }

  private String insert(int id) {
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

  private String large() {
    return "repeat(md5('" + random.nextInt() + "'), 80)";
  }
}
