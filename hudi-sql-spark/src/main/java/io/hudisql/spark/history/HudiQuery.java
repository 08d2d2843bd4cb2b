package io.hudisql.spark.history;

import io.hudisql.core.history.Followers;
import io.hudisql.core.history.Versions;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.bundle.BundleSource;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.spark.scan.SliceView;
import io.hudisql.spark.scan.TimeTravel;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What Hudi's own read options ask of a table. */
public final class HudiQuery {
  private final SparkSession session;
  private final Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public HudiQuery(SparkSession session, Map<String, String> options) {
    this.session = session;
    settings.putAll(options);
  }

  /** The options over the session's settings. */
  public static HudiQuery inSession(SparkSession session, Map<String, String> options) {
    HudiQuery query = new HudiQuery(session, options);
    Sessions.hudiSettings(session).forEach(query.settings::putIfAbsent);
    Scala.optional(session.conf().getOption(Setting.AS_OF_INSTANT.key()))
        .ifPresent(instant -> query.settings.putIfAbsent(Setting.AS_OF_INSTANT.key(), instant));
    return query;
  }

  /** Whether the options ask for something other than the latest rows. */
  public static boolean isAmong(Map<String, String> options) {
    return value(options, Setting.AS_OF_INSTANT).isPresent()
        || value(options, Setting.QUERY_TYPE)
            .filter(type -> !type.equalsIgnoreCase("snapshot"))
            .isPresent()
        || value(options, Setting.MERGE_TYPE).filter("skip_merge"::equalsIgnoreCase).isPresent();
  }

  /** False if our plain scan of the table is the answer. */
  public boolean changes(HudiTable table) {
    return isAmong(settings) || !TableFeatures.isReadable(table.snapshot().definition());
  }

  public boolean isIncremental() {
    return is(Setting.QUERY_TYPE, "incremental");
  }

  public boolean givesChangeData() {
    return isIncremental() && is(Setting.INCREMENTAL_FORMAT, "cdc");
  }

  /** The answer in Hudi's columns, held at the table's snapshot. */
  public LogicalPlan plan(HudiTable table) {
    TableDefinition definition = table.snapshot().definition();
    if (!TableFeatures.isReadable(definition)) {
      if (!BundleSource.canRead(definition.version())) {
        TableFeatures.checkReadable(
            definition,
            "read without a Hudi bundle that knows table version "
                + definition.version()
                + ". Add "
                + SparkAdapter.LINE.hudiBundle());
      }
      return BundleSource.read(session, table.location(), settings);
    }
    if (isIncremental()) {
      return incremental(table);
    }
    HudiTable read =
        value(settings, Setting.AS_OF_INSTANT)
            .map(time -> TimeTravel.toTime(table, inDigits(time)))
            .orElseGet(() -> table.pinned(table.snapshot(), ScanScope.unrecorded()));
    return HudisColumns.from(Relations.of(read.viewing(viewOf(table))));
  }

  private SliceView viewOf(HudiTable table) {
    if (is(Setting.QUERY_TYPE, "read_optimized")) {
      return SliceView.BASE_FILES;
    }
    return table.view() == SliceView.MERGED && is(Setting.MERGE_TYPE, "skip_merge")
        ? SliceView.UNMERGED
        : table.view();
  }

  private LogicalPlan incremental(HudiTable table) {
    checkIncremental(table);
    Versions versions = new Versions(table.snapshot());
    String begin =
        value(settings, Setting.BEGIN_INSTANT)
            .orElseThrow(
                () ->
                    ErrorClass.HUDI_INVALID_ARGUMENT.with(
                        "an incremental query",
                        "give " + Setting.BEGIN_INSTANT + ", which may be 'earliest'"));
    // Hudi bounds change data by the times at which commits began, and rows by their completion.
    Function<String, Optional<HoodieInstant>> lastBy =
        givesChangeData() ? versions::lastBy : versions::lastCompletedBy;
    return changes(
        new ChangeFeed(
            table,
            versions,
            Optional.of(begin)
                .filter(time -> !time.matches(VersionRange.BEGINNING))
                .map(time -> instantOf(versions, time)),
            end(versions),
            lastBy));
  }

  /** It stays before a pending commit that will take its place among the earlier ones. */
  private Optional<String> end(Versions versions) {
    Optional<String> given =
        value(settings, Setting.END_INSTANT).map(time -> instantOf(versions, time));
    Predicate<HoodieInstant> settled = Followers.settled(versions.latest());
    if (versions.latest().commits().getInstantsAsStream().allMatch(settled)) {
      return given;
    }
    String last =
        versions.newestFirst().filter(settled).findFirst().map(versions::completionOf).orElse("0");
    return Optional.of(given.filter(time -> time.compareTo(last) < 0).orElse(last));
  }

  private static String instantOf(Versions versions, String time) {
    return time.matches("0\\d*") ? time : TimeTravel.instantOf(versions, inDigits(time));
  }

  /** To Hudi, a date and time is an instant with separators: it is in the timeline's zone. */
  private static Expression inDigits(String time) {
    return Exprs.text(
        time.matches("\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,3})?)?")
            ? (time.replaceAll("\\D", "") + "000000000").substring(0, 17)
            : time);
  }

  /** Fails on what an incremental query or a stream could not heed. */
  public void checkIncremental(HudiTable table) {
    refuse(Setting.AS_OF_INSTANT, "an incremental query ends at " + Setting.END_INSTANT);
    if (is(Setting.MERGE_TYPE, "skip_merge")) {
      refuse(Setting.MERGE_TYPE, "an incremental query merges logs");
    }
    if (is(Setting.QUERY_TYPE, "read_optimized")) {
      refuse(Setting.QUERY_TYPE, "a stream merges logs");
    }
    if (givesChangeData()) {
      refuse(Setting.INCREMENTAL_PATHS, "change data is not read by files");
      ChangeFeed.checkCaptures(table);
    }
    TableChanges.checkHasMetaFields(table);
  }

  /** The feed's commits in the format that is asked for. */
  public LogicalPlan changes(ChangeFeed feed) {
    Predicate<String> files = path -> true;
    Optional<String> glob = value(settings, Setting.INCREMENTAL_PATHS);
    if (glob.isPresent()) {
      files = new GlobPattern("*" + glob.get())::matches;
    }
    LogicalPlan changes =
        givesChangeData() ? feed.changeData(session) : feed.latestState(HudisColumns::of, files);
    for (String condition :
        value(settings, Setting.INCREMENTAL_FILTERS).orElse("").split(",", -1)) {
      if (!condition.trim().isEmpty()) {
        changes = QueryPlans.of(QueryPlans.dataset(session, changes).where(condition));
      }
    }
    return changes;
  }

  private void refuse(Setting setting, String reason) {
    if (value(settings, setting).isPresent()) {
      throw SettingCheck.READ_OPTION.refusal(setting.key(), reason);
    }
  }

  private boolean is(Setting setting, String choice) {
    return value(settings, setting).filter(choice::equalsIgnoreCase).isPresent();
  }

  private static Optional<String> value(Map<String, String> settings, Setting setting) {
    Map<String, String> given = new HashMap<>(settings);
    given.values().removeIf(String::isEmpty);
    return setting.among(given);
  }
}
