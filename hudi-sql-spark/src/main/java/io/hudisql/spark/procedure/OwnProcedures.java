package io.hudisql.spark.procedure;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.upkeep.Compactions;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/**
 * The procedures that we declare, with the parameters and columns of Hudi 1.2. {@link
 * Procedure#fields} reads the lists.
 */
final class OwnProcedures {
  private static final Map<String, Procedure> BY_NAME = new TreeMap<>();

  static {
    commits();
    timeline();
    undoing();
    services();
    others();
  }

  private OwnProcedures() {}

  static Set<String> names() {
    return BY_NAME.keySet();
  }

  static Optional<Procedure> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  private static void commits() {
    String latest = "table*, limit INT 10";
    String archived = latest + ", start_ts, end_ts";
    String one = latest + ", instant_time*";
    String totals =
        "total_bytes_written LONG, total_files_added LONG, total_files_updated LONG, "
            + "total_partitions_written LONG, total_records_written LONG, "
            + "total_update_records_written LONG, total_errors LONG";
    String files =
        "commit_time, state_transition_time, action, partition, file_id, previous_commit, "
            + "num_writes LONG, num_inserts LONG, num_deletes LONG, num_update_writes LONG, "
            + "total_errors LONG, total_log_blocks LONG, total_corrupt_log_blocks LONG, "
            + "total_rollback_blocks LONG, total_log_records LONG, "
            + "total_updated_records_compacted LONG, total_bytes_written LONG";
    report(
        "show_commits",
        latest,
        "commit_time, state_transition_time, action, " + totals,
        CommitReports::totals);
    report(
        "show_archived_commits",
        archived,
        "commit_time, state_transition_time, " + totals,
        CommitReports::totals);
    report("show_commits_metadata", latest, files, CommitReports::writes);
    report("show_archived_commits_metadata", archived, files, CommitReports::writes);
    report(
        "show_commit_files",
        one,
        "action, partition_path, file_id, previous_commit, total_records_updated LONG, "
            + "total_records_written LONG, total_bytes_written LONG, total_errors LONG, file_size LONG",
        CommitReports::files);
    report(
        "show_commit_partitions",
        one,
        "action, partition_path, total_files_added LONG, total_files_updated LONG, "
            + "total_records_inserted LONG, total_records_updated LONG, total_bytes_written LONG, "
            + "total_errors LONG",
        CommitReports::partitions);
    report(
        "show_commit_write_stats",
        one,
        "action, total_bytes_written LONG, total_records_written LONG, avg_record_size LONG",
        CommitReports::recordSize);
    report(
        "show_commit_extra_metadata",
        "table*, limit INT 100, instant_time, metadata_key",
        "instant_time, action, metadata_key, metadata_value",
        CommitReports::extraMetadata);
  }

  private static void timeline() {
    String cleans = "table*, limit INT 10, showArchived BOOLEAN false, filter";
    String clean = "clean_time, state_transition_time, action, start_clean_time, ";
    String cost = "time_taken_in_millis LONG, total_files_deleted INT";
    add(
        "show_timeline",
        "table, path, limit INT 20, showArchived BOOLEAN false, filter, startTime, endTime",
        "instant_time, action, state, requested_time, inflight_time, completed_time, "
            + "timeline_type, rollback_info",
        TimelineReports::timeline);
    report(
        "show_inflight_commits",
        "table*, min_age_minutes INT 0",
        "instant_time, action, state",
        TimelineReports::pending);
    report("show_savepoints", "table, path", "savepoint_time", TimelineReports::savepoints);
    report(
        "show_rollbacks",
        "table*, limit INT 10",
        "instant, rollback_instant, total_files_deleted INT, time_taken_in_millis LONG, total_partitions INT",
        TimelineReports::rollbacks);
    report(
        "show_rollback_detail",
        "table*, limit INT 10, instant_time*",
        "instant, rollback_instant, partition, deleted_file, succeeded BOOLEAN",
        TimelineReports::rolledBackFiles);
    report(
        "show_cleans",
        cleans,
        clean + cost + ", earliest_commit_to_retain, last_completed_commit_timestamp, version INT",
        CleanReports::totals);
    report(
        "show_cleans_metadata",
        cleans,
        clean
            + "partition_path, policy, delete_path_patterns INT, success_delete_files INT, "
            + "failed_delete_files INT, is_partition_deleted BOOLEAN, "
            + cost,
        CleanReports::partitions);
    report(
        "show_clean_plans",
        cleans,
        "plan_time, state, action, earliest_instant_to_retain, last_completed_commit_timestamp, "
            + "policy, version INT, total_partitions_to_clean INT, total_partitions_to_delete INT, "
            + "extra_metadata",
        CleanReports::plans);
  }

  private static void undoing() {
    String savepoint = "table, instant_time, path";
    String instant = "table*, instant_time*";
    add(
        "create_savepoint",
        "table, commit_time, user, comments, path",
        "create_savepoint_result BOOLEAN",
        GuardedCall.locked(Savepoints::create));
    add(
        "delete_savepoint",
        savepoint,
        "delete_savepoint_result BOOLEAN",
        GuardedCall.locked(Savepoints::delete));
    add(
        "rollback_to_savepoint",
        savepoint,
        "rollback_savepoint_result BOOLEAN",
        GuardedCall.alone(Savepoints::restore));
    add(
        "rollback_to_instant",
        instant,
        "rollback_result BOOLEAN",
        GuardedCall.locked(RollbackCalls::write));
    add(
        "delete_marker",
        instant,
        "delete_marker_result BOOLEAN",
        GuardedCall.locked(RollbackCalls::deleteMarkers));
    add(
        "run_rollback_inflight_tableservice",
        "table, path, pending_instant*, delete_request_instant_file BOOLEAN false",
        "instant, time_cost",
        GuardedCall.besideOurWriters(RollbackCalls::service));
  }

  private static void services() {
    String compactions = "timestamp, operation_size INT, state";
    String clusterings = "timestamp, input_group_size INT, state, involved_partitions";
    add(
        "run_clean",
        "table*, schedule_in_line BOOLEAN true, clean_policy, retain_commits INT, hours_retained INT, "
            + "file_versions_retained INT, trigger_strategy, trigger_max_commits INT, options",
        "start_clean_time, time_taken_in_millis LONG, total_files_deleted INT, "
            + "earliest_commit_to_retain, bootstrap_part_metadata, version INT",
        GuardedCall.besideOurWriters(Services::clean));
    add(
        "archive_commits",
        "table, path, min_commits INT 20, max_commits INT 30, retain_commits INT 10, "
            + "enable_metadata BOOLEAN true, options",
        "result INT",
        GuardedCall.besideOurWriters(Services::archive));
    add(
        "run_compaction",
        "op*, table, path, timestamp LONG, options, instants, limit INT",
        compactions,
        Services::compact);
    add(
        "show_compaction",
        "table, path, limit INT 20",
        compactions,
        (session, arguments) ->
            new Compactions(session, arguments.table(session).handle()).show(arguments.limit()));
    add(
        "run_clustering",
        "table, path, predicate, order, show_involved_partition BOOLEAN false, op, order_strategy, "
            + "options, instants, selected_partitions, partition_regex_pattern, limit INT",
        clusterings,
        GuardedCall.besideOurWriters(Clusterings::run));
    report(
        "show_clustering",
        "table, path, limit INT 20, show_involved_partition BOOLEAN false",
        clusterings,
        Clusterings::show);
    add("upgrade_table", "table*, to_version*", "result BOOLEAN", Services::changeVersion);
    add("downgrade_table", "table*, to_version*", "result BOOLEAN", Services::changeVersion);
    add(
        "create_metadata_table",
        "table*",
        "result",
        GuardedCall.alone(Services::createMetadataTable));
    add(
        "init_metadata_table",
        "table*, read_only BOOLEAN false",
        "result",
        GuardedCall.alone(Services::createMetadataTable));
    add(
        "delete_metadata_table",
        "table*",
        "result",
        GuardedCall.alone(Services::deleteMetadataTable));
  }

  private static void others() {
    add("help", "cmd", "result", (session, arguments) -> Procedures.help(arguments));
    report(
        "show_table_properties",
        "table, path, limit INT 10, filter",
        "key, value",
        (table, arguments) ->
            table.metaClient().getTableConfig().getProps().entrySet().stream()
                .map(property -> RowFactory.create(property.getKey(), property.getValue())));
    add("drop_partition", "table*, partition*", "result", Removals::dropPartition);
    add("truncate_table", "table*, partitions", "result, time_cost LONG", Removals::truncateTable);
    add(
        "run_ttl",
        "table*, ttl_policy, retain_days INT, options",
        "deleted_partitions",
        GuardedCall.locked(Removals::expirePartitions));
    add(
        "hive_sync",
        "table*, metastore_uri, username, password, use_jdbc, mode, partition_fields, "
            + "partition_extractor_class, strategy, sync_incremental",
        "result",
        HiveCalls::sync);
    add(
        "sync_validate",
        "src_table*, dst_table*, mode*, hive_server_url*, hive_pass*, src_db STRING rawdata, "
            + "target_db STRING dwh_hoodie, partition_cnt INT 5, hive_user",
        "result",
        HiveCalls::validate);
    add(
        "repair_deduplicate",
        "table*, duplicated_partition_path*, repaired_output_path*, dry_run BOOLEAN true, "
            + "dedupe_type STRING insert_type",
        "result",
        BundleCalls::deduplicate);
  }

  private static void add(String name, String parameters, String columns, Procedure.Body body) {
    BY_NAME.put(name, new Procedure(Procedure.fields(parameters), Procedure.fields(columns), body));
  }

  private static void report(String name, String parameters, String columns, Report report) {
    add(
        name,
        parameters,
        columns,
        (session, arguments) ->
            report
                .rows(arguments.table(session).handle().latest(), arguments)
                .limit(arguments.limit())
                .collect(Collectors.toList()));
  }

  /** Only reads, and only as far as the limit takes its stream. */
  private interface Report {
    Stream<Row> rows(Snapshot table, Arguments arguments) throws IOException;
  }
}
