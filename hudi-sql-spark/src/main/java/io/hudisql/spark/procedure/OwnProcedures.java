package io.hudisql.spark.procedure;

import io.hudisql.core.history.Versions;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.setting.Setting;
import io.hudisql.core.setting.SettingCheck;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.Settings;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.session.ExecutorEngine;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.statement.RowStatement;
import io.hudisql.spark.statement.Target;
import io.hudisql.spark.upkeep.Compactions;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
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

/** The procedures that our statements do, where Hudi's would need its own writer. */
final class OwnProcedures {
  private static final String LEAST_LOGS = Setting.MAX_LOG_FILES.key();

  private final SparkSession session;
  private final Arguments arguments;
  private final TableLookup table;

  OwnProcedures(SparkSession session, Arguments arguments) throws IOException {
    this.session = session;
    this.arguments = arguments;
    this.table = arguments.table(session);
  }

  List<Row> runCompaction() throws IOException {
    Map<String, String> options = arguments.options();
    for (String key : options.keySet()) {
      if (!key.equals(LEAST_LOGS) && !key.startsWith(Setting.HUDI_PREFIX + "parquet.")) {
        throw arguments.invalid(
            "options can set " + LEAST_LOGS + " and hoodie.parquet.*, but not " + key);
      }
    }
    SettingCheck.WRITE_OPTION.check(options);
    long leastLogs = Settings.of(options, Collections.emptyMap()).number(LEAST_LOGS, 1, 1);
    Map<String, String> settings = Sessions.hudiSettings(session);
    settings.putAll(options);
    Compactions compactions =
        new Compactions(session, table.handle().inSession(table.handle().conf(), settings));
    List<String> instants = new ArrayList<>(arguments.list("instants"));
    instants.addAll(arguments.list("timestamp"));
    long limit = arguments.limit();
    String operation = arguments.text("op").orElse("").toLowerCase(Locale.ROOT);

    if (operation.equals("schedule") && instants.isEmpty() && !arguments.has("limit")) {
      return compactions.schedule(leastLogs);
    }
    if (!operation.matches("execute|run|scheduleandexecute")) {
      throw arguments.invalid(
          "op is schedule, execute or run, and schedule takes no instants or limit");
    }
    if (!instants.isEmpty()) {
      return compactions.execute(instants);
    }
    return operation.equals("execute")
        ? compactions.execute(limit)
        : compactions.run(limit, leastLogs);
  }

  /** Hudi's strategy names the partitions whose time to live is over. */
  List<Row> expirePartitions() throws IOException {
    Target target = table.target();
    Map<String, String> settings = arguments.options();
    arguments
        .text("ttl_policy")
        .ifPresent(
            policy -> settings.put(HoodieTTLConfig.PARTITION_TTL_STRATEGY_TYPE.key(), policy));
    arguments
        .text("retain_days")
        .ifPresent(days -> settings.put(HoodieTTLConfig.DAYS_RETAIN.key(), days));
    Snapshot snapshot = target.table().snapshot();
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

  List<Row> dropPartition() throws IOException {
    remove("DROP PARTITION", "partition");
    return TableAction.row("Success");
  }

  List<Row> truncateTable() throws IOException {
    long start = System.currentTimeMillis();
    remove("TRUNCATE TABLE", "partitions");
    return TableAction.row("SUCCESS", System.currentTimeMillis() - start);
  }

  /** Removes the partitions whose paths the argument lists, with * for any text; or else all. */
  private void remove(String statement, String argument) throws IOException {
    Target target = table.target();
    RowStatement removal = new RowStatement(statement, target).withRemoved(Exprs.TRUE);
    if (arguments.has(argument)) {
      Set<String> paths = new HashSet<>();
      for (String wanted : arguments.list(argument)) {
        String pattern =
            Arrays.stream(wanted.split("\\*", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*"));
        List<String> found =
            target.table().snapshot().partitions().stream()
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
