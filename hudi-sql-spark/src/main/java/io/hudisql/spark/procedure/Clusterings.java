package io.hudisql.spark.procedure;

import io.hudisql.core.service.DriverEngine;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.scan.PartitionFilter;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.upkeep.PlannedClustering;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.keys.UndeclaredIndexes;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.avro.model.HoodieClusteringPlan;
import org.apache.hudi.avro.model.HoodieSliceInfo;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieClusteringConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.BooleanType;

/** {@code run_clustering} and {@code show_clustering}. Hudi plans, and our writer does the work. */
final class Clusterings {
  private static final String PARTITIONS = HoodieClusteringConfig.PARTITION_REGEX_PATTERN.key();

  private Clusterings() {}

  static List<Row> run(GuardedCall call) throws IOException {
    Arguments arguments = call.arguments;
    Snapshot snapshot = call.handle.latest();
    UndeclaredIndexes.check(snapshot);
    if (snapshot.definition().settings().bucketIndex()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "run clustering", call.handle.name(), "its bucket index decides which file holds a row");
    }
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
    if (operation.equals("execute")
        && Stream.of("predicate", "selected_partitions", "partition_regex_pattern")
            .anyMatch(arguments::has)) {
      throw arguments.invalid("a plan has its partitions already, so choose them with schedule");
    }
    Map<String, String> settings =
        arguments.settings(
            "order", PlannedClustering.COLUMNS,
            "order_strategy", PlannedClustering.CURVE,
            "partition_regex_pattern", PARTITIONS);
    PlannedClustering clustering = new PlannedClustering(call.session, call.target, settings);

    List<String> waiting =
        ClusteringUtils.getAllPendingClusteringPlans(snapshot.metaClient())
            .map(plan -> plan.getLeft().requestedTime())
            .sorted()
            .collect(Collectors.toList());
    if (!waiting.containsAll(named)) {
      throw arguments.invalid("the plans that are waiting are " + waiting);
    }
    Set<String> chosen = new TreeSet<>(named);
    long limit = arguments.limit();
    if (named.isEmpty() && operation.endsWith("execute")) {
      for (String time : waiting) {
        if (chosen.size() < limit && !PlannedClustering.isRunning(snapshot, time)) {
          chosen.add(time);
        }
      }
    }
    if (operation.startsWith("schedule")) {
      schedule(call, snapshot, settings).ifPresent(chosen::add);
    }
    if (operation.endsWith("execute")) {
      for (String time : chosen) {
        clustering.execute(time);
      }
    }
    return show(call.handle.latest(), arguments, chosen::contains).collect(Collectors.toList());
  }

  private static Option<String> schedule(
      GuardedCall call, Snapshot snapshot, Map<String, String> asked) {
    Arguments arguments = call.arguments;
    Map<String, String> settings = new HashMap<>(asked);
    Pattern pattern;
    try {
      pattern = Pattern.compile(asked.getOrDefault(PARTITIONS, "(?s).*"));
    } catch (PatternSyntaxException malformed) {
      throw arguments.invalid("partition_regex_pattern: " + malformed.getDescription());
    }
    if (arguments.has("predicate") || arguments.has("selected_partitions")) {
      Set<String> selected = new HashSet<>(arguments.list("selected_partitions"));
      List<String> paths =
          snapshot.partitions().stream()
              .filter(satisfying(call))
              .filter(path -> !arguments.has("selected_partitions") || selected.contains(path))
              .filter(path -> pattern.matcher(path).matches())
              .map(Pattern::quote)
              .collect(Collectors.toList());
      if (paths.isEmpty()) {
        return Option.empty();
      }
      // Hudi's own list of partitions cannot hold a path with a comma.
      settings.put(PARTITIONS, String.join("|", paths));
      settings.put(HoodieClusteringConfig.PLAN_PARTITION_FILTER_MODE_NAME.key(), "NONE");
      settings.put(HoodieWriteConfig.INCREMENTAL_TABLE_SERVICE_ENABLED.key(), "false");
    }
    // The plan names who may run it, and that is also for Hudi's Spark jobs to read.
    settings.putIfAbsent(
        HoodieClusteringConfig.EXECUTION_STRATEGY_CLASS_NAME.key(),
        HoodieClusteringConfig.SPARK_SORT_AND_SIZE_EXECUTION_STRATEGY);
    Map<String, String> notes = new HashMap<>(asked);
    notes.keySet().retainAll(Collections.singleton(PlannedClustering.CURVE));
    DriverEngine engine = new DriverEngine(call.handle.conf());
    try (BaseHoodieWriteClient<?, ?, ?, ?> client =
        engine.client(HudiConfigs.forServices(snapshot, engine.type(), settings))) {
      return client.scheduleClustering(Option.of(notes));
    }
  }

  private static PartitionFilter satisfying(GuardedCall call) {
    Expression condition =
        QueryPlans.resolve(
            call.session,
            Exprs.parse(call.session, call.arguments.text("predicate").orElse("true")),
            call.target.all());
    PartitionFilter filter =
        PartitionFilter.byPath(call.target.schema(), Exprs.conjuncts(condition));
    if (!(condition.dataType() instanceof BooleanType)
        || !filter.decides(Collections.emptyList())) {
      throw call.arguments.invalid("predicate must be a condition on partition columns alone");
    }
    return filter;
  }

  static Stream<Row> show(Snapshot table, Arguments arguments) {
    return show(table, arguments, time -> true);
  }

  private static Stream<Row> show(Snapshot table, Arguments arguments, Predicate<String> times) {
    return table
        .metaClient()
        .getActiveTimeline()
        .getReverseOrderedInstants()
        .filter(instant -> ClusteringUtils.isClusteringOrReplaceCommitAction(instant.getAction()))
        .filter(instant -> times.test(instant.requestedTime()))
        .map(instant -> ClusteringUtils.getClusteringPlan(table.metaClient(), instant))
        .filter(Option::isPresent)
        .map(plan -> row(plan.get().getLeft(), plan.get().getRight(), arguments));
  }

  private static Row row(HoodieInstant instant, HoodieClusteringPlan plan, Arguments arguments) {
    return RowFactory.create(
        instant.requestedTime(),
        plan.getInputGroups().size(),
        instant.getState().name(),
        arguments.flag("show_involved_partition")
            ? plan.getInputGroups().stream()
                .flatMap(group -> group.getSlices().stream())
                .map(HoodieSliceInfo::getPartitionPath)
                .sorted()
                .collect(Collectors.joining(","))
            : "*");
  }
}
