package io.hudisql.spark.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.SqlEngine;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;

/**
 * Sends what dbt-spark 1.11 sends for one seed, model or snapshot with {@code file_format='hudi'},
 * and reads the answers as it does.
 */
final class DbtRelation {
  private static final Set<String> HIDDEN = Set.copyOf(HoodieRecord.HOODIE_META_COLUMNS);
  private static final String SOURCE = "DBT_INTERNAL_SOURCE";
  private static final String DEST = "DBT_INTERNAL_DEST";

  private final SqlEngine server;
  private final String schema;
  private final String model;
  private final String name;
  private String kind = "model";
  private List<String> key = List.of();
  private String partition = "";
  private String location = "";

  DbtRelation(SqlEngine server, String schema, String model) {
    this.server = server;
    this.schema = schema;
    this.model = model;
    this.name = schema + "." + model;
  }

  DbtRelation uniqueKey(String... columns) {
    key = List.of(columns);
    return this;
  }

  DbtRelation partitionBy(String column) {
    partition = column;
    return this;
  }

  DbtRelation locationRoot(Object root) {
    location = " location '" + root + "/" + model + "'";
    return this;
  }

  /** Also a full refresh. */
  void table(String query) {
    send("drop table if exists " + name);
    createAs(query);
  }

  void seed(Map<String, String> types, List<List<String>> rows) {
    kind = "seed";
    if (information().isPresent()) {
      send("drop table if exists " + name);
    }
    String columns = join(types.keySet(), column -> column + " " + types.get(column));
    send("create table " + name + " (" + columns + ") using hudi" + placement());
    List<String> casts = List.copyOf(types.values());
    send(
        "insert into "
            + name
            + " values "
            + join(
                rows,
                row ->
                    IntStream.range(0, row.size())
                        .mapToObj(i -> "cast('" + row.get(i) + "' as " + casts.get(i) + ")")
                        .collect(Collectors.joining(", ", "(", ")"))));
  }

  void append(String query) {
    incremental(
        query,
        (view, columns) -> "insert into table %s select %s from %s".formatted(name, columns, view));
  }

  void insertOverwrite(String query) {
    send("set spark.sql.sources.partitionOverwriteMode = DYNAMIC");
    incremental(
        query,
        (view, columns) ->
            "insert overwrite table %s partition (%s) select %s from %s"
                .formatted(name, partition, columns, view));
  }

  void merge(String query, String... incrementalPredicates) {
    String on =
        Stream.concat(
                Stream.of(incrementalPredicates),
                key.stream().map(column -> SOURCE + "." + column + " = " + DEST + "." + column))
            .collect(Collectors.joining(" and "));
    incremental(
        query,
        (view, columns) ->
            mergeFrom(view, on) + " when matched then update set * when not matched then insert *");
  }

  /** With {@code on_schema_change='sync_all_columns'}. */
  private void incremental(String query, BinaryOperator<String> strategy) {
    if (information().isEmpty()) {
      createAs(query);
      return;
    }
    String view = model + "__dbt_tmp";
    send("create or replace temporary view " + view + " as " + query);
    Map<String, String> wanted = columnsOf(view);
    Map<String, String> stored = columnsOf(name);
    List<String> added = wanted.keySet().stream().filter(c -> !stored.containsKey(c)).toList();
    if (!added.isEmpty()) {
      send(
          "alter table "
              + name
              + " add columns "
              + join(added, c -> quote(c) + " " + wanted.get(c)));
    }
    stored.forEach(
        (column, type) -> {
          if (!type.equals(wanted.get(column))) {
            send("alter table " + name + " alter column " + column + " type " + wanted.get(column));
          }
        });
    send(strategy.apply(view, join(columnsOf(name).keySet(), DbtRelation::quote)));
  }

  /** By the timestamp strategy, on the column {@code updated_at}. */
  void snapshot(String query) {
    kind = "snapshot";
    assertThat(send("show databases")).contains(schema);
    String id = key.get(0);
    String versions =
        "select *, md5(concat(%s, '|', updated_at)) as dbt_scd_id, updated_at as dbt_updated_at, updated_at as dbt_valid_from, nullif(updated_at, updated_at) as dbt_valid_to from (%s) sbq"
            .formatted(id, query);
    Optional<String> information = information();
    if (information.isEmpty()) {
      createAs(versions);
      return;
    }
    assertThat(information.get()).contains("Provider: hudi");
    String view = name + "__dbt_tmp";
    String own =
        join(
            List.copyOf(columnsOf(name).keySet()).stream()
                .filter(c -> !c.startsWith("dbt_"))
                .toList(),
            c -> "s." + c);
    send(
        """
        create or replace view %1$s as
        with source_data as (%2$s),
        snapshotted as (select *, %4$s as dbt_unique_key from %3$s where dbt_valid_to is null)
        select 'insert' as dbt_change_type, s.*, s.%4$s as dbt_unique_key
        from source_data s left join snapshotted t on t.dbt_unique_key = s.%4$s
        where t.dbt_unique_key is null or t.dbt_valid_from < s.updated_at
        union all
        select 'update', %5$s, t.dbt_scd_id, s.updated_at, s.updated_at, s.updated_at, s.%4$s
        from source_data s join snapshotted t on t.dbt_unique_key = s.%4$s
        where t.dbt_valid_from < s.updated_at
        """
            .formatted(view, versions, name, id, own));
    assertThat(columnsOf(view).keySet()).containsAll(columnsOf(name).keySet());
    send(
        mergeFrom(view, SOURCE + ".dbt_scd_id = " + DEST + ".dbt_scd_id")
            + """
             when matched and %2$s.dbt_valid_to is null and %1$s.dbt_change_type in ('update', 'delete')
              then update set dbt_valid_to = %1$s.dbt_valid_to
            when not matched and %1$s.dbt_change_type = 'insert' then insert *
            """
                .formatted(SOURCE, DEST));
    send("drop view if exists " + view);
  }

  void persistDocs(Map<String, String> comments) {
    assertThat(columnsOf(name).keySet()).containsAll(comments.keySet());
    comments.forEach(
        (column, text) ->
            send(
                "alter table %s change column %s comment '%s'"
                    .formatted(name, column, text.replace("'", "\\'"))));
  }

  /** The columns that {@code dbt docs generate} finds, apart from Hudi's own. */
  List<String> documentedColumns() {
    return Pattern.compile("(?m)^ \\|-- (.*): (.*) \\(nullable = ")
        .matcher(information().orElseThrow())
        .results()
        .filter(column -> !HIDDEN.contains(column.group(1)))
        .map(column -> column.group(1) + " " + column.group(2))
        .toList();
  }

  /** What the listing of the schema says of the relation, if it exists. */
  Optional<String> information() {
    return send("show table extended in " + schema + " like '*'").stream()
        .map(row -> row.split("\\|", 4))
        .filter(cells -> cells[1].equals(model))
        .map(cells -> cells[3])
        .findFirst();
  }

  private Map<String, String> columnsOf(String relation) {
    Map<String, String> types = new LinkedHashMap<>();
    send("describe extended " + relation).stream()
        .map(row -> row.split("\\|", -1))
        .takeWhile(cells -> !cells[0].isEmpty() && !cells[0].startsWith("#"))
        .filter(cells -> !HIDDEN.contains(cells[0]))
        .forEach(cells -> types.put(cells[0], cells[1]));
    return types;
  }

  private void createAs(String query) {
    String keys = key.size() == 1 ? key.get(0) : "[" + join(key, c -> "'" + c + "'") + "]";
    String options = key.isEmpty() ? "" : " options (primaryKey \"" + keys + "\")";
    send("create table " + name + " using hudi" + options + placement() + " as " + query);
  }

  private String placement() {
    return (partition.isEmpty() ? "" : " partitioned by (" + partition + ")") + location;
  }

  private String mergeFrom(String view, String on) {
    return "merge into %s as %s using %s as %s on %s".formatted(name, DEST, view, SOURCE, on);
  }

  private List<String> send(String sql) {
    return server
        .sql(
            "/* {\"app\": \"dbt\", \"node_id\": \"%s.shop.%s\"} */\n%s".formatted(kind, model, sql))
        .rows();
  }

  private static <T> String join(Collection<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(", "));
  }

  private static String quote(String column) {
    return "`" + column + "`";
  }
}
