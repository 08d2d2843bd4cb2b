package io.hudisql.spark.procedure;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.bundle.BundleProcedures;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.session.HudiBundle;
import io.hudisql.spark.syntax.UnresolvedCall;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Decides how each of Hudi's procedures runs: as it is, guarded, by our own code, or not at all.
 */
public final class Procedures {
  /** Only these run unguarded, so that one which a later Hudi adds cannot harm a table. */
  private static final String LEAVES_THE_TABLE_ALONE =
      "(show|stats|validate|copy_to)_.*|help|commits_compare|export_instants";

  private Procedures() {}

  public static LogicalPlan call(UnresolvedCall call) {
    HudiBundle.require("CALL " + call.procedure());
    if (!BundleProcedures.names().contains(call.procedure())) {
      throw ErrorClass.HUDI_PROCEDURE_NOT_FOUND.with(call.procedure());
    }
    Arguments arguments = new Arguments(call, BundleProcedures.parameters(call.procedure()));
    refusal(arguments)
        .ifPresent(
            reason -> {
              throw ErrorClass.HUDI_PROCEDURE_UNSUPPORTED.with(call.procedure(), reason);
            });
    return new TableAction(
        "CALL " + call.procedure(),
        BundleProcedures.result(call.procedure()),
        session -> run(session, arguments));
  }

  private static Optional<String> refusal(Arguments arguments) {
    switch (arguments.procedure()) {
      case "run_bootstrap":
      case "hdfs_parquet_import":
        return Optional.of(
            "it needs Hudi's own writer. Use CREATE TABLE ... AS SELECT * FROM parquet.`path`");
      case "partition_bucket_index_manager":
        return Optional.of("it needs Hudi's own writer. Run it in a session with Hudi's extension");
      case "repair_deduplicate":
        return arguments
            .text("dry_run")
            .filter("false"::equals)
            .map(
                unused ->
                    "without dry_run it swaps files outside any commit. Use DELETE or INSERT OVERWRITE");
      case "show_invalid_parquet":
        return arguments
            .text("needDelete")
            .filter("true"::equals)
            .map(
                unused ->
                    "with needDelete it may delete a file that a live writer has not finished. Use VACUUM");
      default:
        return Optional.empty();
    }
  }

  private static List<Row> run(SparkSession session, Arguments arguments) throws IOException {
    switch (arguments.procedure()) {
      case "run_compaction":
        return new OwnProcedures(session, arguments).runCompaction();
      case "run_ttl":
        return new GuardedCall(session, arguments)
            .locked(call -> new OwnProcedures(session, arguments).expirePartitions());
      case "drop_partition":
        return new OwnProcedures(session, arguments).dropPartition();
      case "truncate_table":
        return new OwnProcedures(session, arguments).truncateTable();
      case "archive_commits":
        return new GuardedCall(session, arguments).besideOurWriters(Services::archive);
      case "create_metadata_table":
      case "init_metadata_table":
        return new GuardedCall(session, arguments).alone(Services::createMetadataTable);
      case "upgrade_table":
      case "downgrade_table":
        return Services.changeVersion(session, arguments);
      case "repair_deduplicate":
        return Services.deduplicate(session, arguments);
      case "hive_sync":
        return HiveCalls.sync(session, arguments);
      case "sync_validate":
        return HiveCalls.validate(session, arguments);
      case "run_clean":
        return new GuardedCall(session, arguments).besideOurWriters(Services::clean);
      case "run_clustering":
        return new GuardedCall(session, arguments).besideOurWriters(Clusterings::run);
      case "rollback_to_instant":
        return new GuardedCall(session, arguments).locked(Services::rollBack);
      case "rollback_to_savepoint":
        return new GuardedCall(session, arguments).alone(Services::restoreSavepoint);
      case "delete_marker":
        return new GuardedCall(session, arguments).locked(Services::deleteMarkers);
      case "delete_metadata_table":
      case "repair_corrupted_clean_files":
      case "repair_migrate_partition_meta":
      case "repair_overwrite_hoodie_props":
        return new GuardedCall(session, arguments).alone(GuardedCall::dispatch);
      case "run_rollback_inflight_tableservice":
        return new GuardedCall(session, arguments).besideOurWriters(Services::rollBackService);
      case "cleanup_audit_lock":
      case "create_savepoint":
      case "delete_savepoint":
      case "repair_add_partition_meta":
      case "set_audit_lock":
      case "show_file_status":
        return new GuardedCall(session, arguments).locked(GuardedCall::dispatch);
      default:
        if (!arguments.procedure().matches(LEAVES_THE_TABLE_ALONE)) {
          throw ErrorClass.HUDI_PROCEDURE_UNSUPPORTED.with(
              arguments.procedure(),
              "it would change the table outside its lock. RESTORE, VACUUM and rollback_to_instant are safe");
        }
        if (arguments.has("table")) {
          TableLookup.of(session, arguments.text("table").get(), arguments.procedure());
        }
        return dispatch(arguments);
    }
  }

  /** Runs Hudi's class in a copy of the session, so that the copy alone takes its settings. */
  static List<Row> dispatch(SparkSession session, SparkSession copy, Arguments arguments) {
    SparkSession.setActiveSession(copy);
    try {
      return dispatch(arguments);
    } finally {
      SparkSession.setActiveSession(session);
    }
  }

  /** Runs Hudi's class, which takes the session that is active when it is made. */
  static List<Row> dispatch(Arguments arguments) {
    try {
      return BundleProcedures.call(arguments.procedure(), arguments.given());
    } catch (AssertionError refused) {
      throw arguments.invalid(String.valueOf(refused.getMessage())).causedBy(refused);
    }
  }
}
