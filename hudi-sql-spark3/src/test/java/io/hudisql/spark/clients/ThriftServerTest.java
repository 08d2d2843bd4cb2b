package io.hudisql.spark.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.ScratchFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Plain JDBC. Each test has its own connection and schema on one server. */
class ThriftServerTest {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  @AutoClose private static ThriftServer server;

  private final String schema = "s" + SCHEMAS.incrementAndGet();
  @AutoClose private final JdbcSession jdbc = server.connect();

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    server = new ThriftServer();
  }

  @BeforeEach
  void createSchema() {
    jdbc.sql("create schema if not exists " + schema);
  }

  @Test
  void syncValidateCountsBothTablesThroughTheServer() {
    String rows = " USING hudi AS SELECT id, string(current_date() - int(id) * 4) AS datestr FROM ";
    jdbc.sql("CREATE TABLE " + schema + ".copy" + rows + "range(1)");
    jdbc.sql("CREATE TABLE " + schema + ".source" + rows + "range(4)");
    String call =
        "CALL sync_validate('%1$s.source', '%1$s.copy', '%%s', '%2$s', '', '%1$s', '%%s')"
            .formatted(schema, server.url());

    assertThat(jdbc.rows(call.formatted("complete", schema)))
        .containsExactly(
            "Count difference now is count(source) - count(copy) == 3. Catch up count is 4");
    assertThat(jdbc.rows(call.formatted("latestPartitions", schema)).get(0)).contains("== 1.");
    assertThat(jdbc.error(call.formatted("all", schema))).contains("mode is 'complete'");
    assertThat(jdbc.error(call.formatted("complete", schema + ".copy --")))
        .contains("did not count the rows");
  }

  @Test
  void fourConnectionsShareATable() throws Exception {
    create("partitioned by (p) as select -1 as id, 0 as n, 0 as p");
    List<Callable<List<String>>> runs = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      int number = i;
      runs.add(
          () -> {
            try (JdbcSession own = server.connect()) {
              own.sql("insert into %s.m select %d, 0, %d".formatted(schema, number, number + 1));
              own.sql("update " + schema + ".m set n = n + 1 where id = -1");
              return own.rows("select p from " + schema + ".m where id = " + number);
            }
          });
    }

    ExecutorService threads = Executors.newFixedThreadPool(runs.size());
    List<String> seen = new ArrayList<>();
    try {
      for (Future<List<String>> run : threads.invokeAll(runs)) {
        seen.addAll(run.get());
      }
    } finally {
      threads.shutdown();
    }

    assertThat(seen).containsExactly("1", "2", "3", "4");
    assertThat(select("count(*), sum(n)")).containsExactly("5|4");
  }

  @Test
  void countsErrorsAndMetadataReachTheDriver() throws SQLException {
    create("as select 1 as id, 'a' as v");

    try (PreparedStatement update =
        jdbc.connection().prepareStatement("update " + schema + ".m set v = ? where id = ?")) {
      update.setString(1, "it's");
      update.setInt(2, 1);
      assertThat(JdbcSession.read(update.executeQuery()).rows()).containsExactly("1|1|0|0|0");
    }
    try (Statement insert = jdbc.connection().createStatement()) {
      SQLException duplicate =
          catchThrowableOfType(
              SQLException.class,
              () -> insert.execute("insert into " + schema + ".m values (1, 'b')"));
      assertThat(duplicate.getMessage()).contains("[HUDI_DUPLICATE_KEY]");
      assertThat(duplicate.getSQLState()).isEqualTo("23505");
    }
    assertThat(jdbc.error("describe extended " + schema + ".missing"))
        .contains("[TABLE_OR_VIEW_NOT_FOUND]");
    assertThat(select("*")).containsExactly("1|it's");
    assertThat(
            JdbcSession.read(jdbc.connection().getMetaData().getColumns(null, schema, "m", "v"))
                .rows())
        .singleElement()
        .asString()
        .contains("|m|v|12|STRING|");
  }

  /** The server asks for {@code java.time} values, which Hudi's procedures do not expect. */
  @Tag("long")
  @Test
  void historyAndUpkeepStatementsReturnTheirRows() {
    String table = schema + ".t";
    jdbc.sql(
        "create table "
            + table
            + " using hudi partitioned by (day) tblproperties (primaryKey='id,at', type='mor') as select id, timestamp '2026-03-01 10:00:00' as at, 0 as n, date '2026-03-01' as day from range(2)");
    String first = jdbc.rows("describe history " + table).get(0).split("\\|", -1)[0];
    jdbc.sql("update " + table + " set n = 1 where day = '2026-03-01'");

    for (String statement :
        List.of(
            "describe detail %s",
            "check table %s",
            "call show_commits('%s')",
            "call show_fsview_latest(table => '%s', partition_path => 'day=2026-03-01')",
            "select * from hudi_table_changes('%s', 'latest_state', 'earliest')",
            "select * from hudi_query_timeline('%s')",
            "show create table %s",
            "optimize %s zorder by (at)",
            "create index record_index on %s (id, at)",
            "show indexes from %s",
            "restore %s to version as of " + first,
            "vacuum %s retain 0 hours")) {
      QueryResult result = jdbc.sql(statement.formatted(table));
      assertThat(result.rows().isEmpty()).as(statement).isEqualTo(statement.startsWith("create"));
    }
    assertThat(jdbc.rows("select id, n, day from " + table + "_rt"))
        .containsExactly("0|0|2026-03-01", "1|0|2026-03-01");
  }

  @Test
  void aCancelledStatementRollsBack() throws Exception {
    create("as select id, 0 as n from range(2)");
    Path started = ScratchFolders.create("cancel").resolve("started");
    String slow =
        "length(java_method('%s', 'stall', '%s', id))".formatted(Stall.class.getName(), started);

    try (Statement update = jdbc.connection().createStatement()) {
      CompletableFuture<Throwable> outcome =
          CompletableFuture.supplyAsync(
              () -> catchThrowable(() -> update.execute("update " + schema + ".m set n = " + slow)),
              work -> new Thread(work).start());
      Stall.awaitStart(started, outcome);
      update.cancel();
      assertThat(outcome.get()).hasMessageContaining("cancelled");
    }

    jdbc.sql("update " + schema + ".m set n = n + 1");
    assertThat(select("id, n")).containsExactly("0|1", "1|1");
    assertThat(jdbc.rows("describe history " + schema + ".m")).hasSize(2);
  }

  private void create(String rest) {
    jdbc.sql("create table " + schema + ".m using hudi options (primaryKey 'id') " + rest);
  }

  private List<String> select(String columns) {
    return jdbc.rows("select " + columns + " from " + schema + ".m");
  }
}
