package io.hudisql.spark.procedure;

import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.bundle.BundleProcedures;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.session.HudiBundle;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Decides how the rest of Hudi's procedures run: in its bundle, guarded or not, or not at all. None
 * of them puts an instant on a table's timeline, for which the bundle's clock would need setting.
 */
final class BundleCalls {
  private static final Map<String, Procedure.Body> BODIES = new TreeMap<>();
  private static final Map<String, String> REFUSALS = new HashMap<>();

  static {
    put(
        BODIES,
        BundleCalls::unguarded,
        "commits_compare copy_to_table copy_to_temp_view export_instants show_audit_lock_status "
            + "show_bootstrap_mapping show_bootstrap_partitions show_fs_path_detail show_fsview_all "
            + "show_fsview_latest show_invalid_parquet show_logfile_metadata show_logfile_records "
            + "show_metadata_column_stats_overlap show_metadata_table_column_stats "
            + "show_metadata_table_files show_metadata_table_partitions show_metadata_table_stats "
            + "stats_file_sizes stats_wa validate_audit_lock validate_metadata_table_files");
    put(
        BODIES,
        GuardedCall.locked(BundleCalls::guarded),
        "cleanup_audit_lock repair_add_partition_meta set_audit_lock show_file_status");
    put(
        BODIES,
        GuardedCall.alone(BundleCalls::guarded),
        "repair_corrupted_clean_files repair_migrate_partition_meta repair_overwrite_hoodie_props");
    put(
        REFUSALS,
        "it needs Hudi's own writer. Use CREATE TABLE ... AS SELECT * FROM parquet.`path`",
        "run_bootstrap hdfs_parquet_import");
    put(
        REFUSALS,
        "it needs Hudi's own writer. Run it in a session with Hudi's extension",
        "partition_bucket_index_manager");
    put(
        REFUSALS,
        "it would change the table outside its lock. RESTORE, VACUUM and rollback_to_instant are safe",
        "restore_to_instant repair_orphan_files cleanup_stale_inflight_commits");
  }

  private BundleCalls() {}

  private static <T> void put(Map<String, T> table, T value, String names) {
    Arrays.stream(names.split(" ", -1)).forEach(name -> table.put(name, value));
  }

  static Set<String> names() {
    return BODIES.keySet();
  }

  static boolean knows(String name) {
    return BODIES.containsKey(name) || REFUSALS.containsKey(name);
  }

  /** For a name that it {@link #knows}. */
  static Procedure procedure(String name) {
    Procedure.Body body = BODIES.get(name);
    if (body == null) {
      throw ErrorClass.HUDI_PROCEDURE_UNSUPPORTED.with(name, String.valueOf(REFUSALS.get(name)));
    }
    HudiBundle.require("CALL " + name);
    return new Procedure(BundleProcedures.parameters(name), BundleProcedures.result(name), body);
  }

  private static List<Row> unguarded(SparkSession session, Arguments arguments) throws IOException {
    if (arguments.flag("needDelete")) {
      throw ErrorClass.HUDI_PROCEDURE_UNSUPPORTED.with(
          arguments.procedure(),
          "with needDelete it may delete a file that a live writer has not finished. Use VACUUM");
    }
    if (arguments.has("table")) {
      TableLookup.of(session, arguments.text("table").get(), arguments.procedure());
    }
    return run(session, session, arguments);
  }

  /** Hudi overwrites the output folder, even in a dry run. */
  static List<Row> deduplicate(SparkSession session, Arguments arguments) throws IOException {
    if (!arguments.flag("dry_run")) {
      throw ErrorClass.HUDI_PROCEDURE_UNSUPPORTED.with(
          arguments.procedure(),
          "without dry_run it swaps files outside any commit. Use DELETE or INSERT OVERWRITE");
    }
    TableHandle table = arguments.table(session).handle();
    Path output = new Path(arguments.filled("repaired_output_path").orElse(table.location()));
    FileSystem files = output.getFileSystem(table.conf());
    String inside = table.files().makeQualified(new Path(table.location())) + "/";
    if ((files.makeQualified(output) + "/").startsWith(inside)
        || (files.exists(output) && files.listStatus(output).length > 0)) {
      throw arguments.invalid(
          "repaired_output_path must be an empty or absent folder outside the table");
    }
    return run(session, session, arguments);
  }

  /** Hudi's procedures take their write settings from the session, so they get one of their own. */
  private static List<Row> guarded(GuardedCall call) {
    Snapshot snapshot = call.handle.latest();
    SparkSession guarded = Sessions.copy(call.session);
    SQLConf conf = Sessions.conf(guarded);
    Properties settings =
        HudiConfigs.serviceProperties(snapshot.metaClient(), snapshot.definition());
    settings.stringPropertyNames().stream()
        .filter(key -> key.startsWith(Setting.HUDI_PREFIX))
        .forEach(key -> conf.setConfString(key, settings.getProperty(key)));
    conf.setConfString(TableProperties.VERSION, Integer.toString(snapshot.definition().version()));
    conf.setConfString(Settings.LOCK_PROVIDER, HudiConfigs.LOCK_ALREADY_HELD);
    return run(call.session, guarded, call.arguments);
  }

  /** Runs Hudi's class with the settings of {@code other}. */
  static List<Row> run(SparkSession session, SparkSession other, Arguments arguments) {
    HudiBundle.require("CALL " + arguments.procedure());
    SparkSession.setActiveSession(other);
    try {
      return BundleProcedures.call(arguments.procedure(), arguments.given());
    } catch (AssertionError refused) {
      throw arguments.invalid(String.valueOf(refused.getMessage())).causedBy(refused);
    } finally {
      SparkSession.setActiveSession(session);
    }
  }
}
