package io.hudisql.spark.procedure;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.bundle.BundleProcedures;
import io.hudisql.spark.testing.TestDatabase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.hudi.command.procedures.HoodieProcedures;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.assertj.core.api.ListAssert;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our procedures against the bundle's own, on the same table. */
class SameAsHudiTest {
  /** What Hudi 1.2.1 added, and we take beside 1.2.0 too. */
  private static final List<String> NEWER = List.of("show_inflight_commits", "archive_commits");

  private final TestDatabase database = new TestDatabase();
  private final SoftAssertions softly = new SoftAssertions();

  @Test
  void declarationsAreHudis() throws ReflectiveOperationException {
    database.spark();
    assertThat(BundleProcedures.names()).allMatch(Procedures::exists);
    for (String name : OwnProcedures.names()) {
      if (!NEWER.contains(name) || BundleProcedures.names().contains(name)) {
        Procedure ours = OwnProcedures.find(name).orElseThrow();
        softly.assertThat(ours.result).as(name).isEqualTo(BundleProcedures.result(name));
        List<String> hudis = hudisParameters(name);
        List<String> parameters = parameters(ours.parameters);
        softly
            .assertThat(NEWER.contains(name) ? parameters.subList(0, hudis.size()) : parameters)
            .as(name)
            .isEqualTo(hudis);
      }
    }
    softly.assertAll();
  }

  private static List<String> parameters(StructType declared) {
    return Arrays.stream(declared.fields())
        .map(field -> spell(field, field.getComment().isDefined() ? field.getComment().get() : ""))
        .toList();
  }

  private static List<String> hudisParameters(String name) throws ReflectiveOperationException {
    List<String> spelled = new ArrayList<>();
    for (var parameter : HoodieProcedures.newBuilder(name).build().parameters()) {
      // Java cannot spell the method's name.
      Object value = parameter.getClass().getMethod("default").invoke(parameter);
      spelled.add(
          spell(
              BundleProcedures.parameters(name).apply(parameter.name()),
              String.valueOf(value).replaceAll("^(null|None)$", "")));
    }
    return spelled;
  }

  private static String spell(StructField parameter, String defaultValue) {
    return String.join(
        " ", parameter.name(), parameter.dataType().sql(), "" + parameter.nullable(), defaultValue);
  }

  @Test
  void reportsAreHudis() {
    compareReports(9, "mor");
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"9, cow", "6, mor", "6, cow"})
  void reportsAreHudisOnOtherTables(int version, String type) {
    compareReports(version, type);
  }

  private void compareReports(int version, String type) {
    database.sql(
        "CREATE TABLE t (id INT, v INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', type='%s', 'hoodie.write.table.version'='%d')"
            .formatted(type, version));
    database.sql("INSERT INTO t VALUES (1, 0, 'x'), (2, 0, 'y'), (3, 0, 'y')");
    database.sql("UPDATE t SET v = 1 WHERE id < 3");
    String update = database.version("t");
    if (type.equals("mor")) {
      database.sql("CALL run_compaction('run', 't')");
      same("show_compaction");
    }
    database.sql("CALL run_clustering('t', order => 'v')");
    for (String commit : List.of(update, database.version("t"))) {
      same("show_commit_files", "instant_time", commit);
      same("show_commit_partitions", "instant_time", commit);
      same("show_commit_write_stats", "instant_time", commit);
      same("show_commit_extra_metadata", "instant_time", commit);
    }
    same("show_commit_extra_metadata", "metadata_key", "schema");
    same("show_clustering", "show_involved_partition", true);
    same("show_commits");
    same("show_commits", "limit", 2);
    same("show_commits_metadata", "limit", 4);
    same("show_table_properties", "limit", 100);
    same("show_table_properties", "limit", 100, "filter", "key = 'hoodie.table.version'");

    database.sql("INSERT INTO t VALUES (4, 0, 'z')");
    database.sql("CALL rollback_to_instant('t', '" + database.version("t") + "')");
    String rollback = same("show_rollbacks").get(0).getString(0);
    same("show_rollback_detail", "instant_time", rollback);
    database.sql("UPDATE t SET v = 3");
    database.sql("UPDATE t SET v = 4");
    Row cleaned = database.spark().sql("CALL run_clean('t', retain_commits => 1)").first();
    Row clean = same("show_cleans", "filter", "total_files_deleted > 0").get(0);
    assertThat(cleaned.toSeq().mkString("|"))
        .isEqualTo(
            String.join(
                "|",
                clean.getString(3),
                "" + clean.get(4),
                "" + clean.get(5),
                clean.getString(6),
                "{}",
                "" + clean.get(8)));
    same("show_cleans_metadata");
    same("show_clean_plans");
    same("show_timeline");
    same("show_timeline", "startTime", update, "endTime", rollback);

    database.sql("CALL create_savepoint('t')");
    same("show_savepoints");
    database.sql("CALL delete_savepoint('t')");
    database.sql(
        "CALL archive_commits('t', min_commits => 2, max_commits => 3, retain_commits => 1)");
    same("show_archived_commits", "start_ts", "0", "end_ts", "9");
    same("show_archived_commits_metadata", "start_ts", "0", "end_ts", "9");
    assertThat(database.rows("CALL show_archived_commits('t')")).as("up to yesterday").isEmpty();
    softly.assertAll();
  }

  /** Calls both with these names and values, and gives the rows, of which there must be some. */
  private List<Row> same(String procedure, Object... arguments) {
    Map<String, Object> given = new LinkedHashMap<>(Map.of("table", database.name() + ".t"));
    for (int i = 0; i < arguments.length; i += 2) {
      given.put((String) arguments[i], arguments[i + 1]);
    }
    String call =
        given.entrySet().stream()
            .map(argument -> argument.getKey() + " => \"" + argument.getValue() + "\"")
            .collect(Collectors.joining(", ", "CALL " + procedure + "(", ")"));
    List<Row> ours = database.spark().sql(call).collectAsList();
    given.replaceAll(
        (name, value) -> value instanceof String text ? UTF8String.fromString(text) : value);
    ListAssert<String> rows = softly.assertThat(ours.stream().map(Row::toString).toList()).as(call);
    List<String> hudis =
        BundleProcedures.call(procedure, given).stream().map(Row::toString).toList();
    // Within an instant, these come in the order of a hash map.
    if (procedure.matches(".*(properties|metadata|detail)")) {
      rows.isNotEmpty().containsExactlyInAnyOrderElementsOf(hudis);
      if (procedure.endsWith("s_metadata")) {
        rows.map(row -> row.split(",", -1)[0]).isSortedAccordingTo(Comparator.reverseOrder());
      }
    } else {
      rows.isNotEmpty().isEqualTo(hudis);
    }
    return ours;
  }
}
