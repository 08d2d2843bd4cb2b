package io.hudisql.spark.analysis;

import io.hudisql.core.history.Versions;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.history.HudiQuery;
import io.hudisql.spark.history.TableChanges;
import io.hudisql.spark.history.VersionRange;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.SliceView;
import io.hudisql.spark.scan.TimeTravel;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options of one read of a table. */
public final class ReadOptions {
  private final SparkSession session;
  private final DataSourceV2Relation relation;
  private final HudiTable named;
  private final Map<String, String> options;

  ReadOptions(SparkSession session, DataSourceV2Relation relation, HudiTable table) {
    this.session = session;
    this.relation = relation;
    this.named = table;
    this.options = relation.options().asCaseSensitiveMap();
  }

  /** The plan that reads what they ask for; nothing if the relation does so as it is. */
  Optional<LogicalPlan> plan() {
    check();
    if (named.isPinned()) {
      return Optional.empty();
    }
    HudiTable table = configured(session, named, options);
    if (HudiQuery.isAmong(options)) {
      return Optional.of(
          underTheRelationsAttributes(HudiQuery.inSession(session, options).plan(table)));
    }
    if (Setting.READ_CHANGE_FEED.isOnAmong(options)) {
      return Optional.of(changes(table));
    }
    Optional<HudiTable> earlier = TimeTravel.byOption(table, relation.options());
    if (earlier.isPresent()) {
      return earlier.map(HudiTables::relation);
    }
    return given(Setting.DATA_SKIPPING) == 0
        ? Optional.empty()
        : Optional.of(withoutOptions(table));
  }

  private void check() {
    SettingCheck.READ_OPTION.check(options);
    boolean feed = Setting.READ_CHANGE_FEED.isOnAmong(options);
    boolean travels = named.isPinned() || given(Setting.VERSION_AS_OF, Setting.TIMESTAMP_AS_OF) > 0;
    boolean byHudi = HudiQuery.isAmong(options);
    if (Stream.of(feed, travels, byHudi).filter(asked -> asked).count() > 1) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "a read of " + named.name(),
          "choose one of time travel, " + Setting.READ_CHANGE_FEED + " and Hudi's query types");
    }
    needs(
        feed,
        Setting.READ_CHANGE_FEED + " = 'true'",
        Setting.STARTING_VERSION,
        Setting.STARTING_TIMESTAMP,
        Setting.ENDING_VERSION,
        Setting.ENDING_TIMESTAMP);
    needs(
        HudiQuery.inSession(session, options).isIncremental(),
        Setting.QUERY_TYPE + " = 'incremental'",
        Setting.BEGIN_INSTANT,
        Setting.END_INSTANT,
        Setting.INCREMENTAL_FORMAT,
        Setting.INCREMENTAL_FILTERS,
        Setting.INCREMENTAL_PATHS);
  }

  private void needs(boolean present, String what, Setting... dependents) {
    for (Setting dependent : dependents) {
      if (!present && given(dependent) > 0) {
        throw SettingCheck.READ_OPTION.refusal(dependent.key(), "it needs " + what);
      }
    }
  }

  private long given(Setting... settings) {
    return Stream.of(settings).filter(setting -> setting.among(options).isPresent()).count();
  }

  /** The table under the options that are settings of its scans. */
  public static HudiTable configured(
      SparkSession session, HudiTable named, Map<String, String> options) {
    return Setting.DATA_SKIPPING
        .among(options)
        .map(value -> Collections.singletonMap(Setting.DATA_SKIPPING.key(), value))
        .map(settings -> named.reopened(named.handle(session).withOptions(settings).latest()))
        .orElse(named);
  }

  /** The table holds that option now, and the next pass of the analyzer must not meet it again. */
  private LogicalPlan withoutOptions(HudiTable table) {
    Map<String, String> rest = new HashMap<>(options);
    rest.keySet().removeIf(Setting.DATA_SKIPPING.key()::equalsIgnoreCase);
    return QueryPlans.withTable(relation, table, new CaseInsensitiveStringMap(rest));
  }

  private LogicalPlan changes(HudiTable table) {
    if (given(Setting.STARTING_VERSION, Setting.STARTING_TIMESTAMP) != 1
        || given(Setting.ENDING_VERSION, Setting.ENDING_TIMESTAMP) > 1) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          Setting.READ_CHANGE_FEED,
          "give either startingVersion or startingTimestamp, and at most one end");
    }
    VersionRange range = new VersionRange(new Versions(table.snapshot()));
    Setting.STARTING_VERSION.among(options).ifPresent(range::fromVersion);
    Setting.STARTING_TIMESTAMP.among(options).map(Exprs::text).ifPresent(range::fromTime);
    Setting.ENDING_VERSION.among(options).ifPresent(range::toVersion);
    Setting.ENDING_TIMESTAMP.among(options).map(Exprs::text).ifPresent(range::toTime);
    return underTheRelationsAttributes(
        new TableChanges(table.viewing(SliceView.MERGED), range).plan(session));
  }

  /** Spark Connect analyses a whole plan at once, so other nodes may refer to them already. */
  private LogicalPlan underTheRelationsAttributes(LogicalPlan plan) {
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute column : Plans.output(plan)) {
      columns.add(
          Plans.output(relation).stream()
              .filter(
                  known ->
                      known.name().equals(column.name())
                          && known.dataType().sameType(column.dataType()))
              .findAny()
              .<NamedExpression>map(known -> Exprs.standingFor(column, known))
              .orElse(column));
    }
    return Plans.project(columns, plan);
  }
}
