package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A copy follows the table items of a real database through a real Debezium and Kafka. */
@Tag("long")
abstract class DebeziumServerTest<S extends DatabaseServer> {
  private static final int KEYS = 60;
  private static final int FIRST_ROWS = 30;

  final TestDatabase database = new TestDatabase();
  final Random random = new Random(Long.getLong("hudisql.seed", 1));
  S server;
  private int marks;

  abstract S startServer() throws Exception;

  /** The table's name with its schema or database, as Debezium has it. */
  abstract String table();

  /** Those that are particular to the connector. */
  abstract String settings();

  /** It has at least id, name, price and note. */
  abstract String createItems();

  abstract String upsert(int id);

  /** A value for note. */
  abstract String large();

  /**
   * @param added whether the table has gained the column of that name
   */
  abstract void assertCopyEqualsTheDatabase(boolean added) throws Exception;

  /** Conditions on the topic's key, event, op and source, which show what was tested. */
  abstract List<String> expectedOfEvents();

  @BeforeEach
  void start() throws Exception {
    server = startServer();
    server.execute(
        "CREATE TABLE signals (id varchar(42) PRIMARY KEY, type varchar(32) NOT NULL, data varchar(2048))");
    database.sql("SET TIME ZONE 'UTC'");
  }

  @AfterEach
  void stop() throws IOException {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void copyEqualsTheDatabase() throws Exception {
    server.execute(createItems());
    LocalKafka.createTopic(topic("json"), 3);
    database.sql("CREATE TABLE t (id INT PRIMARY KEY) USING hudi TBLPROPERTIES (type = 'mor')");
    for (int id = 0; id < FIRST_ROWS; id++) {
      server.execute(upsert(id));
    }
    String snapshot = mark();
    try (DebeziumConnector connector = connector("test.acknowledged=" + (FIRST_ROWS + 20))) {
      connector.await(snapshot);
      transact(40);
      catchUp(connector, false);
      transact(40);
      connector.await(mark());
      merge(", 'maxRecords', '30'");
      transact(10);
    }
    transact(10);
    try (DebeziumConnector connector = connector("")) {
      server.execute("ALTER TABLE items ADD COLUMN added smallint");
      server.execute("UPDATE items SET added = id WHERE id % 3 = 0");
      transact(20);
      catchUp(connector, true);

      transact(10);
      server.execute("TRUNCATE items");
      transact(40);
      catchUp(connector, true);

      database.sql("DELETE FROM t WHERE id % 2 = 0");
      snapshot(connector, "");
      transact(10);
      catchUp(connector, true);
    }
    Row found =
        database
            .spark()
            .read()
            .format("kafka")
            .option("kafka.bootstrap.servers", LocalKafka.SERVERS)
            .option("subscribe", topic("json"))
            .load()
            .selectExpr(
                "string(key) AS key", "get_json_object(string(value), '$.payload') AS event")
            .selectExpr(
                "*",
                "get_json_object(event, '$.op') AS op",
                "get_json_object(event, '$.source') AS source")
            .selectExpr(expectedOfEvents().toArray(String[]::new))
            .first();
    assertThat(found.mkString(" ").split(" ")).as("%s", expectedOfEvents()).containsOnly("true");
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  String topic(String format) {
    return database.name() + "." + table() + "." + format;
  }

  /**
   * @param more lines of settings, which override the others
   */
  DebeziumConnector connector(String more) throws IOException {
    return new DebeziumConnector(database.folder(), database.name(), table(), settings() + more);
  }

  /** Returns once an incremental snapshot, whose signal has these further fields, has begun. */
  void snapshot(DebeziumConnector connector, String fields) throws Exception {
    server.execute(
        "INSERT INTO signals VALUES ('1', 'execute-snapshot', '{\"data-collections\": [\"%s\"]%s}')"
            .formatted(table(), fields));
    connector.await("incremental");
  }

  private void catchUp(DebeziumConnector connector, boolean added) throws Exception {
    connector.await(mark());
    merge("");
    assertCopyEqualsTheDatabase(added);
  }

  private void merge(String options) {
    database.sql(DebeziumTopic.evolving(DebeziumTopic.merge(topic("json"), options)));
  }

  /** Makes a change whose event can be waited for. */
  String mark() throws SQLException {
    marks++;
    server.execute("INSERT INTO items (id, name) VALUES (-%d, 'mark-%1$d')".formatted(marks));
    return "mark-" + marks;
  }

  /** Two sessions take turns, one on the lower keys and one on the upper. */
  private void transact(int statements) throws SQLException {
    try (Connection lower = server.connect();
        Connection upper = server.connect()) {
      for (Connection session : List.of(lower, upper)) {
        // At a higher level MySQL would lock the gap between their keys.
        session.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        session.setAutoCommit(false);
      }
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
      case 1 -> "UPDATE items SET price = price + 0.01, name = concat(name, '''\"é')" + some;
      case 2 -> "UPDATE items SET note = " + (random.nextBoolean() ? "NULL" : large()) + some;
      case 3, 4 ->
          """
          UPDATE items SET id = %d WHERE id = (SELECT id FROM (SELECT max(id) AS id FROM items%s) last)
          AND (SELECT n FROM (SELECT count(*) AS n FROM items WHERE id = %1$d) taken) = 0"""
              .formatted(other, some);
      default -> upsert(id) + "; " + upsert(other);
    };
  }
}
