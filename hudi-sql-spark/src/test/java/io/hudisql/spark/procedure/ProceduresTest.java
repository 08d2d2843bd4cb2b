package io.hudisql.spark.procedure;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.bundle.BundleProcedures;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Calls each of Hudi's procedures without Kryo. */
@Tag("long")
class ProceduresTest {
  /** They connect to a Hive server, so only their arguments are checked. */
  private static final Set<String> NOT_RUN = Set.of("hive_sync", "sync_validate");

  /** A call, and a pattern for its rows or, after "!", its error. $V is the latest version. */
  private static final String CALLS =
      """
      help() -> show_commits
      show_commits('t') -> $V
      show_commits_metadata('t') -> $V
      show_commit_files('t', 10, '$V') -> p=x
      show_commit_partitions('t', 10, '$V') -> p=x
      show_commit_write_stats('t', 10, '$V') -> deltacommit
      show_commit_extra_metadata('t') -> hudi-sql.operation
      show_inflight_commits('t') -> ^$
      show_timeline('t') -> $V
      commits_compare('t', '$T') -> by 0 commits
      show_table_properties('t', limit => 100) -> MERGE_ON_READ
      show_fsview_all('t') -> p=x
      show_fsview_latest('t', partition_path => 'p=x') -> p=x
      show_fs_path_detail('$T') -> /t
      show_invalid_parquet('$T') -> ^$
      show_logfile_metadata('t', log_file_path_pattern => '$T/p=x/.*log*') -> $V
      show_logfile_records('t', log_file_path_pattern => '$T/p=x/.*log*') -> changed
      show_file_status('t', partition => 'p=x', file => 'none') -> unknown
      show_metadata_table_partitions('t') -> p=y
      show_metadata_table_files('t', partition => 'p=x') -> parquet
      show_metadata_table_stats('t') -> ^$
      show_metadata_table_column_stats('t', targetColumns => 'id') -> id
      show_metadata_column_stats_overlap('t', targetColumns => 'id') -> ^$
      validate_metadata_table_files('t') -> ^$
      stats_file_sizes('t') -> ALL
      show_fsview_all('t', filter => "regexp_like(partition, 'y$')") -> \\Ap=y[^\\n]*\\z
      stats_wa('t') -> Total
      export_instants('t', '$D') -> Exported
      copy_to_temp_view('t', view_name => 'copied') -> 0
      copy_to_table('t', new_table => 'duplicate') -> 0
      show_bootstrap_mapping('t') -> !bootstrap
      show_bootstrap_partitions('t') -> !bootstrap
      set_audit_lock('t', state => 'enabled') -> enabled
      show_audit_lock_status('t') -> true
      validate_audit_lock('t') -> PASSED
      cleanup_audit_lock('t') -> \\|0\\|
      run_clustering('old', op => 'schedule', show_involved_partition => true) -> REQUESTED\\|p=x,p=y
      run_clustering('old', op => 'execute', limit => 1) -> COMPLETED
      run_compaction('run', 't') -> COMPLETED
      show_compaction('t') -> COMPLETED
      run_clustering('t', order => 'id') -> COMPLETED
      show_clustering('t') -> COMPLETED
      create_savepoint('t') -> true
      show_savepoints('t') -> $V
      drop_partition('t', 'p=y') -> Success
      rollback_to_instant('t', '$V') -> true
      show_rollbacks('t') -> \\d{17}
      show_rollback_detail('t', 10, '$R') -> $R
      truncate_table('t') -> SUCCESS
      rollback_to_savepoint('t') -> true
      delete_savepoint('t') -> true
      run_rollback_inflight_tableservice('t', pending_instant => '1') -> !no compaction or clustering
      delete_marker('t', '$V') -> true
      run_ttl('t', retain_days => 5) -> ^$
      run_clean('t', file_versions_retained => 1) -> \\d{17}
      show_cleans('t') -> \\d{17}
      show_cleans_metadata('t') -> p=x
      show_clean_plans('t') -> \\d{17}
      repair_corrupted_clean_files('t') -> true
      archive_commits('t', min_commits => 2, max_commits => 3, retain_commits => 1) -> 0
      show_archived_commits('t', 10, '0', '9') -> \\d{17}
      show_archived_commits_metadata('t', 10, '0', '9') -> \\d{17}
      repair_add_partition_meta('t') -> ^$
      repair_migrate_partition_meta('t') -> p=x
      repair_deduplicate('copy', 'p=x', '$D/repaired') -> Deduplicated
      repair_overwrite_hoodie_props('copy', '$D/copy.properties') -> COPY_ON_WRITE
      delete_metadata_table('copy') -> Deleted
      create_metadata_table('copy') -> Created
      init_metadata_table('copy') -> Initialized
      downgrade_table('old', 'SIX') -> true
      upgrade_table('old', 'NINE') -> true
      run_bootstrap('b', 'COPY_ON_WRITE', '$D/in', '$D/out', 'id') -> !HUDI_PROCEDURE_UNSUPPORTED
      hdfs_parquet_import('b', 'COPY_ON_WRITE', '$D/in', '$D/out', 'id', 'p', '$D/s') -> !HUDI_PROCEDURE_UNSUPPORTED
      partition_bucket_index_manager('t') -> !HUDI_PROCEDURE_UNSUPPORTED
      restore_to_instant(table => 't', instant_time => '$V') -> !HUDI_PROCEDURE_UNSUPPORTED
      repair_orphan_files(table => 't') -> !HUDI_PROCEDURE_UNSUPPORTED
      cleanup_stale_inflight_commits(table => 't') -> !HUDI_PROCEDURE_UNSUPPORTED
      """;

  private final TestDatabase database = new TestDatabase();

  @Test
  void eachProcedureRunsOrSaysWhyNot() throws IOException {
    for (String table : List.of("t", "copy", "old")) {
      database.sql(
          "CREATE TABLE %s (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', type='%s')"
              .formatted(table, table.equals("copy") ? "cow" : "mor"));
      database.sql("INSERT INTO " + table + " VALUES (1, 'a', 'x'), (2, 'b', 'y')");
      database.sql("UPDATE " + table + " SET v = 'changed' WHERE id = 1");
    }
    database.sql("CREATE INDEX record_index ON t (id)");
    List<String> indexes = database.rows("SHOW INDEXES FROM t");
    Files.copy(
        database.location("copy").resolve(".hoodie/hoodie.properties"),
        database.folder().resolve("copy.properties"));

    Set<String> called = new HashSet<>(NOT_RUN);
    SoftAssertions softly = new SoftAssertions();
    for (String line : CALLS.lines().toList()) {
      called.add(line.substring(0, line.indexOf('(')));
      List<String> parts = List.of(fillIn(line).split(" -> ", -1));
      softly
          .assertThat(outcome("CALL " + parts.get(0)))
          .as(line)
          .containsPattern(
              parts.get(1).startsWith("!")
                  ? "(?is)^!.*" + parts.get(1).substring(1)
                  : "(?s)^(?!!).*" + parts.get(1));
    }

    softly.assertAll();
    assertThat(called).containsAll(BundleProcedures.names());
    NOT_RUN.forEach(
        name -> assertThat(database.error("CALL " + name + "()")).contains("table is required"));
    assertThat(database.rows("SHOW INDEXES FROM t")).isEqualTo(indexes);
    for (String table : List.of("t", "copy", "old")) {
      database.sql("INSERT INTO " + table + " VALUES (3, 'c', 'x')");
      assertThat(database.rows("SELECT * FROM " + table))
          .containsExactly("1|changed|x", "2|b|y", "3|c|x");
      StockHudi.current().assertReadsSameRows(database, table);
    }
  }

  @OnBothTableTypes
  void servicesLeaveAVersionSixTableAtSix(TableType type) {
    database.sql(
        "CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.write.table.version'='6', "
            + type.property()
            + ")");
    database.sql("INSERT INTO t VALUES (1, 0)");
    String first = database.version("t");
    for (int i = 0; i < 6; i++) {
      database.sql("UPDATE t SET v = v + 1");
      database.sql(i == 1 ? "OPTIMIZE t" : "SELECT 1");
    }
    database.sql(
        "CALL archive_commits('t', min_commits => 2, max_commits => 3, retain_commits => 1)");
    assertThat(new TableFolder(database.location("t")).commits()).doesNotContain(first);
    assertThat(database.rows("SELECT v FROM t VERSION AS OF " + first)).containsExactly("0");

    database.sql("CALL run_clean('t', retain_commits => 1)");
    database.sql("CALL run_clustering('t', order => 'v')");
    database.sql("CREATE INDEX record_index ON t (id)");

    assertThat(database.error("SELECT v FROM t VERSION AS OF " + first))
        .contains("HUDI_VERSION_CLEANED");
    assertThat(database.rows("CHECK TABLE t")).contains("version|ok|table version 6");
    assertThat(database.rows("SELECT v FROM t")).containsExactly("6");
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  private String fillIn(String line) {
    String rollback =
        line.contains("$R") ? outcome("CALL show_rollbacks('t')").split("\\|", -1)[0] : "";
    return line.replace("$V", line.contains("$V") ? database.version("t") : "")
        .replace("$R", rollback)
        .replace("$T", line.contains("$T") ? database.location("t").toString() : "")
        .replace("$D", database.folder().toString());
  }

  private String outcome(String call) {
    try {
      return String.join("\n", database.rows(call));
    } catch (Exception | AssertionError failure) {
      return "!" + Failures.describe(failure);
    }
  }
}
