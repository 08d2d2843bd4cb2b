package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.service.Heartbeat;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.write.Curve;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hudi.avro.model.HoodieClusteringGroup;
import org.apache.hudi.avro.model.HoodieRequestedReplaceMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.config.HoodieClusteringConfig;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;

/** Carries out a clustering plan in Hudi's format, under the plan's own instant. */
public final class PlannedClustering {
  public static final String COLUMNS = HoodieClusteringConfig.PLAN_STRATEGY_SORT_COLUMNS.key();
  public static final String CURVE = HoodieClusteringConfig.LAYOUT_OPTIMIZE_STRATEGY.key();

  private static final String STATEMENT = "CLUSTER";

  private final SparkSession session;
  private final Target target;
  private final Map<String, String> asked;

  /**
   * Fails unless the table's rows can be sorted as these settings say.
   *
   * @param asked settings that count before those of a plan and of the table
   */
  public PlannedClustering(SparkSession session, Target target, Map<String, String> asked) {
    this.session = session;
    this.target = target;
    this.asked = asked;
    Map<String, String> settings = new HashMap<>(target.schema().definition().settings().asMap());
    settings.putAll(asked);
    columns(settings);
    curve(settings);
  }

  /** Whether it has begun, and nothing shows that its process is dead. */
  public static boolean isRunning(Snapshot snapshot, String time) throws IOException {
    HoodieTableMetaClient table = snapshot.metaClient();
    return table.getActiveTimeline().filterInflights().containsInstant(time)
        && !Heartbeat.hasStopped(table, snapshot.definition(), time);
  }

  /** The caller holds the table, and has seen that the plan is pending. */
  public void execute(String time) throws IOException {
    StatementRun.transactions(
            session, HudiTable.from(target.table()).handle(session).withOptions(asked))
        .runLocked(STATEMENT, transaction -> execute(transaction, time));
  }

  private Clustering execute(Transaction transaction, String time) throws IOException {
    Snapshot snapshot = transaction.snapshot();
    if (isRunning(snapshot, time)) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          target.table().name(),
          "clustering "
              + time
              + " is running elsewhere. Let it end; if its process is dead, roll it back with CALL run_rollback_inflight_tableservice");
    }
    if (!snapshot.definition().history().changedSince(time).isEmpty()) {
      // Its files would bear an instant at which their columns meant something else.
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          target.table().name(),
          "its columns changed after clustering "
              + time
              + " was planned. Drop that plan with CALL run_rollback_inflight_tableservice and delete_request_instant_file");
    }
    HoodieTableMetaClient table = snapshot.metaClient();
    HoodieInstant pending =
        table
            .getActiveTimeline()
            .filterPendingReplaceOrClusteringTimeline()
            .filter(instant -> instant.requestedTime().equals(time))
            .firstInstant()
            .get();
    HoodieRequestedReplaceMetadata request =
        table
            .getActiveTimeline()
            .readRequestedReplaceMetadata(
                table.createNewInstant(HoodieInstant.State.REQUESTED, pending.getAction(), time));
    Map<String, String> settings = new HashMap<>(snapshot.definition().settings().asMap());
    settings.remove(COLUMNS);
    Optional.ofNullable(request.getExtraMetadata()).ifPresent(settings::putAll);
    Optional.ofNullable(request.getClusteringPlan().getStrategy().getStrategyParams())
        .ifPresent(settings::putAll);
    settings.putAll(asked);

    Map<List<Slice>, Integer> files = new LinkedHashMap<>();
    for (HoodieClusteringGroup group : request.getClusteringPlan().getInputGroups()) {
      // An overwrite may have replaced some since, whose rows must not come back.
      List<Slice> slices =
          snapshot.slicesOf(
              group.getSlices().stream()
                  .map(slice -> new HoodieFileGroupId(slice.getPartitionPath(), slice.getFileId()))
                  .collect(Collectors.toSet()));
      if (!slices.isEmpty()) {
        files.put(slices, Math.max(1, group.getNumOutputFileGroups()));
      }
    }
    return new Clustering(session, transaction)
        .following(pending)
        .regroup(target, files, columns(settings), curve(settings));
  }

  private List<Expression> columns(Map<String, String> settings) {
    List<Expression> columns = new ArrayList<>();
    for (String name : settings.getOrDefault(COLUMNS, "").split(",", -1)) {
      if (!name.trim().isEmpty()) {
        Expression named =
            Parsing.column(
                FieldPath.find(target.schema().columns(), name.trim())
                    .map(FieldPath::parts)
                    .orElse(AvroNames.parts(name.trim())));
        Expression column = QueryPlans.resolve(session, named, target.all());
        if (!RowOrdering.isOrderable(column.dataType())) {
          throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
              "the order of a clustering", name + " has a type without an order");
        }
        columns.add(column);
      }
    }
    return columns;
  }

  private static Curve.Kind curve(Map<String, String> settings) {
    String name = settings.getOrDefault(CURVE, "linear");
    return Arrays.stream(Curve.Kind.values())
        .filter(kind -> kind.name().equalsIgnoreCase(name.replace("-", "")))
        .findAny()
        .orElseThrow(
            () ->
                ErrorClass.HUDI_INVALID_ARGUMENT.with(
                    "the order of a clustering", name + " is not linear, z-order or hilbert"));
  }
}
