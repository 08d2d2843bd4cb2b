package io.hudisql.spark.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.ScratchFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** dbt's sequences and plain JDBC. Each test has its own connection and schema on one server. */
class ThriftServerTest {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();
  private static final Path EXAMPLE = Path.of("..", "examples", "dbt");

  @AutoClose private static ThriftServer server;

  private final String schema = "s" + SCHEMAS.incrementAndGet();
  @AutoClose private final JdbcSession jdbc = server.connect();
  private final DbtRelation model = new DbtRelation(jdbc, schema, "m");

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    server = new ThriftServer();
  }

  @BeforeEach
  void createSchema() {
    jdbc.sql("create schema if not exists " + schema);
  }

  @Tag("long")
  @Test
  void aSeedOfTenThousandRowsIsLoadedAgainAtItsLocation() {
    Map<String, String> types = new TreeMap<>(Map.of("id", "bigint", "name", "string"));
    model.locationRoot(ScratchFolders.create("seeds"));

    model.seed(types, List.of(List.of("-1", "stale")));
    model.seed(
        types,
        IntStream.range(0, 10_000).mapToObj(i -> List.of(Integer.toString(i), "n" + i)).toList());

    assertThat(select("count(*), sum(id), count_if(name = concat('n', id))"))
        .containsExactly("10000|49995000|10000");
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
  void aTableIsRebuiltWithOtherColumns() {
    model.partitionBy("day").locationRoot(ScratchFolders.create("models"));

    model.table("select 'd1' as day, 1 as id");
    model.table("select 'd2' as day, 'x' as v");

    assertThat(select("day, v")).containsExactly("d2|x");
    assertThat(jdbc.rows("show partitions " + schema + ".m")).containsExactly("day=d2");
    assertThat(model.documentedColumns()).containsExactlyInAnyOrder("day string", "v string");
  }

  @Test
  void appendThenOverwriteSomePartitions() {
    model.partitionBy("day");

    model.append("select 'd1' as day, 1 as id");
    model.append("select * from values ('d1', 1), ('d2', 2) as v(day, id)");
    model.insertOverwrite("select * from values (3, 'd2'), (4, 'd3') as v(id, day)");

    assertThat(select("day, id")).containsExactly("d1|1", "d1|1", "d2|3", "d3|4");
  }

  @Test
  void mergeWithSchemaChangeDocsAndFullRefresh() {
    model.uniqueKey("shop", "id").partitionBy("day");

    model.merge("select 1 as shop, id, 'd1' as day, 0 as n from range(2)");
    model.merge(
        "select 1 as shop, id, 'd2' as day, 5000000000 as n, 'new' as note from range(1, 3)",
        "DBT_INTERNAL_DEST.day >= 'd1'");
    assertThat(select("id, day, n, note"))
        .containsExactly("0|d1|0|NULL", "1|d2|5000000000|new", "2|d2|5000000000|new");

    Map<String, String> docs = Map.of("day", "when", "note", "it's free text");
    model.persistDocs(docs);
    List<String> history = jdbc.rows("describe history " + schema + ".m");
    model.persistDocs(docs);
    assertThat(jdbc.rows("describe history " + schema + ".m")).isEqualTo(history);
    assertThat(jdbc.rows("describe extended " + schema + ".m"))
        .contains("day|string|when", "note|string|it's free text");
    assertThat(model.information().orElseThrow()).contains("Provider: hudi", "Owner: ");
    assertThat(model.documentedColumns())
        .containsExactlyInAnyOrder(
            "shop integer", "id long", "day string", "n long", "note string");

    model.table("select 2 as shop, 'a' as id, 'd9' as day");
    assertThat(select("shop, id, day")).containsExactly("2|a|d9");
  }

  /** The seed changes between two runs, as docs/dbt.md suggests. */
  @Test
  void theExampleProjectWithItsSnapshot() throws IOException {
    String csv = Files.readString(EXAMPLE.resolve("seeds/raw_orders.csv"));

    buildExample(csv, false);
    buildExample(
        csv.replace("new,480,2026-03-01,2026-03-01", "paid,480,2026-03-01,2026-03-03"), true);

    assertThat(jdbc.rows("select * from " + schema + ".daily_revenue"))
        .containsExactly("2026-03-01|2|1730");
    assertThat(
            jdbc.rows(
                "select order_id, status, date(dbt_valid_to) from " + schema + ".order_history"))
        .containsExactly("1|paid|NULL", "2|new|2026-03-03", "2|paid|NULL", "3|new|NULL");
  }

  private void buildExample(String csv, boolean incremental) throws IOException {
    List<List<String>> lines = csv.lines().map(line -> List.of(line.split(","))).toList();
    Map<String, String> inferred =
        Map.of("order_id", "bigint", "cents", "bigint", "day", "date", "updated_at", "timestamp");
    Map<String, String> types = new LinkedHashMap<>();
    lines.get(0).forEach(column -> types.put(column, inferred.getOrDefault(column, "string")));

    new DbtRelation(jdbc, schema, "raw_orders").seed(types, lines.subList(1, lines.size()));
    new DbtRelation(jdbc, schema, "orders")
        .uniqueKey("order_id")
        .partitionBy("day")
        .merge(query("models", "orders", incremental));
    new DbtRelation(jdbc, schema, "daily_revenue").table(query("models", "daily_revenue", false));
    new DbtRelation(jdbc, schema, "order_history")
        .uniqueKey("order_id")
        .snapshot(query("snapshots", "order_history", false));
  }

  /** Fills in the little Jinja that the example uses. */
  private String query(String folder, String name, boolean incremental) throws IOException {
    return Files.readString(EXAMPLE.resolve(folder).resolve(name + ".sql"))
        .replaceAll(
            "(?s)\\{% if is_incremental\\(\\) %}(.*?)\\{% endif %}", incremental ? "$1" : "")
        .replaceAll("\\{\\{ ref\\('(\\w+)'\\) }}", schema + ".$1")
        .replace("{{ this }}", schema + "." + name)
        .replaceAll("(?s)\\{\\{ config.*?}}|\\{%.*?%}", "");
  }

  @Test
  void fourConnectionsBuildModelsAndShareATable() throws Exception {
    model.uniqueKey("id").partitionBy("p").merge("select -1 as id, 0 as n, 0 as p");
    List<Callable<List<String>>> runs = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      int number = i;
      runs.add(
          () -> {
            try (JdbcSession own = server.connect()) {
              new DbtRelation(own, schema, "own" + number).table("select " + number + " as id");
              new DbtRelation(own, schema, "m")
                  .uniqueKey("id")
                  .merge("select id, 0 as n, id + 1 as p from " + schema + ".own" + number);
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
    model.uniqueKey("id").table("select 1 as id, 'a' as v");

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
    model.uniqueKey("id").table("select id, 0 as n from range(2)");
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

  private List<String> select(String columns) {
    return jdbc.rows("select " + columns + " from " + schema + ".m");
  }
}
