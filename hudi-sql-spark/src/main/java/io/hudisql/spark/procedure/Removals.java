package io.hudisql.spark.procedure;

import io.hudisql.core.history.Versions;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.session.ExecutorEngine;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.config.HoodieTTLConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.table.HoodieSparkTable;
import org.apache.hudi.table.action.ttl.strategy.HoodiePartitionTTLStrategyFactory;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;

/** The procedures that remove partitions, each in one commit, so that history stays. */
final class Removals {
  private Removals() {}

  /** Hudi's strategy names the partitions whose time to live is over. */
  static List<Row> expirePartitions(GuardedCall call) throws IOException {
    SparkSession session = call.session;
    // The table as it is now that it is held.
    Target target = call.arguments.table(session).target();
    Map<String, String> settings =
        call.arguments.settings(
            "ttl_policy", HoodieTTLConfig.PARTITION_TTL_STRATEGY_TYPE.key(),
            "retain_days", HoodieTTLConfig.DAYS_RETAIN.key());
    Snapshot snapshot = HudiTable.from(target.table()).snapshot();
    HoodieWriteConfig config = HudiConfigs.forServices(snapshot, EngineType.SPARK, settings);
    Set<String> expired =
        new TreeSet<>(
            HoodiePartitionTTLStrategyFactory.createStrategy(
                    HoodieSparkTable.create(config, new ExecutorEngine(session).context()),
                    config.getProps(),
                    new Versions(snapshot).spell(Instant.now()))
                .getExpiredPartitionPaths());
    RowStatement removal =
        new RowStatement("DROP PARTITION", target)
            .withRemoved(Exprs.TRUE)
            .within(slice -> expired.contains(slice.partition()));
    new StatementRun(session, removal, new StatementMetrics()).commit();
    return expired.stream().map(RowFactory::create).collect(Collectors.toList());
  }

  static List<Row> dropPartition(SparkSession session, Arguments arguments) throws IOException {
    remove(session, arguments, "DROP PARTITION", "partition");
    return Results.row("Success");
  }

  static List<Row> truncateTable(SparkSession session, Arguments arguments) throws IOException {
    long start = System.currentTimeMillis();
    remove(session, arguments, "TRUNCATE TABLE", "partitions");
    return Results.row("SUCCESS", System.currentTimeMillis() - start);
  }

  /** Removes the partitions whose paths the argument lists, with * for any text; or else all. */
  private static void remove(
      SparkSession session, Arguments arguments, String statement, String argument)
      throws IOException {
    Target target = arguments.table(session).target();
    RowStatement removal = new RowStatement(statement, target).withRemoved(Exprs.TRUE);
    if (arguments.has(argument)) {
      Set<String> paths = new HashSet<>();
      for (String wanted : arguments.list(argument)) {
        String pattern =
            Arrays.stream(wanted.split("\\*", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*"));
        List<String> found =
            HudiTable.from(target.table()).snapshot().partitions().stream()
                .filter(path -> path.matches(pattern))
                .collect(Collectors.toList());
        if (found.isEmpty() && !wanted.contains("*")) {
          throw arguments.invalid("the table has no partition with the path " + wanted);
        }
        paths.addAll(found);
      }
      removal = removal.within(slice -> paths.contains(slice.partition()));
    }
    new StatementRun(session, removal, new StatementMetrics()).commit();
  }
}
