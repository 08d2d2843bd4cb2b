package io.hudisql.spark.procedure;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.keys.UndeclaredIndexes;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.session.ExecutorEngine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hudi.avro.model.HoodieClusteringPlan;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.config.HoodieClusteringConfig;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/**
 * {@code run_clustering}. Hudi's procedure plans it. Its own client would need Kryo to keep a
 * record index, so the plans run on ours.
 */
final class Clusterings {
  private final GuardedCall call;
  private final Arguments arguments;

  private Clusterings(GuardedCall call) {
    this.call = call;
    this.arguments = call.arguments;
  }

  static List<Row> run(GuardedCall call) throws IOException {
    Snapshot snapshot = call.handle.latest();
    UndeclaredIndexes.check(snapshot);
    if (snapshot.definition().settings().bucketIndex()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "run clustering", call.handle.name(), "its bucket index decides which file holds a row");
    }
    return new Clusterings(call).run();
  }

  private List<Row> run() {
    List<String> named = arguments.list("instants");
    String operation =
        arguments
            .text("op")
            .orElse(named.isEmpty() ? "scheduleandexecute" : "execute")
            .toLowerCase(Locale.ROOT);
    if (!operation.matches(named.isEmpty() ? "schedule|execute|scheduleandexecute" : "execute")) {
      throw arguments.invalid(
          "op is schedule, execute or scheduleandexecute, and only execute takes instants");
    }
    List<String> earlier = planned();
    List<String> chosen = new ArrayList<>(named);
    if (named.isEmpty() && operation.endsWith("execute")) {
      earlier.stream().limit(arguments.limit()).forEach(chosen::add);
    }
    if (!earlier.containsAll(chosen)) {
      throw arguments.invalid(
          "the plans that are waiting are "
              + earlier
              + ". One that was begun needs run_rollback_inflight_tableservice first");
    }
    if (operation.startsWith("schedule")) {
      arguments.set("op", "schedule");
      call.dispatch();
      arguments.set("op", operation);
      planned().stream().filter(plan -> !earlier.contains(plan)).forEach(chosen::add);
    }
    if (operation.endsWith("execute")) {
      chosen.forEach(this::execute);
    }
    return describe(chosen);
  }

  /** The plans that nobody has begun. */
  private List<String> planned() {
    return ClusteringUtils.getAllPendingClusteringPlans(call.handle.open())
        .map(Pair::getLeft)
        .filter(HoodieInstant::isRequested)
        .map(HoodieInstant::requestedTime)
        .sorted()
        .collect(Collectors.toList());
  }

  private void execute(String plan) {
    Map<String, String> settings = arguments.options();
    arguments
        .text("order_strategy")
        .ifPresent(
            strategy ->
                settings.put(
                    HoodieClusteringConfig.LAYOUT_OPTIMIZE_STRATEGY.key(),
                    HoodieClusteringConfig.resolveLayoutOptimizationStrategy(strategy).name()));
    try (BaseHoodieWriteClient<?, ?, ?, ?> client =
        new ExecutorEngine(call.session)
            .client(HudiConfigs.forServices(call.handle.latest(), EngineType.SPARK, settings))) {
      client.cluster(plan, true);
    }
  }

  private List<Row> describe(List<String> plans) {
    HoodieTableMetaClient table = call.handle.open();
    boolean withPartitions = arguments.text("show_involved_partition").equals(Optional.of("true"));
    return table
        .getActiveTimeline()
        .getWriteTimeline()
        .getReverseOrderedInstants()
        .filter(instant -> plans.contains(instant.requestedTime()))
        .map(
            instant -> {
              HoodieClusteringPlan plan =
                  ClusteringUtils.getClusteringPlan(table, instant).get().getRight();
              return RowFactory.create(
                  instant.requestedTime(),
                  plan.getInputGroups().size(),
                  instant.getState().name(),
                  withPartitions
                      ? plan.getInputGroups().stream()
                          .flatMap(group -> group.getSlices().stream())
                          .map(slice -> slice.getPartitionPath())
                          .sorted()
                          .collect(Collectors.joining(","))
                      : "*");
            })
        .collect(Collectors.toList());
  }
}
