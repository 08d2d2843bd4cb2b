package io.hudisql.spark.format;

import io.hudisql.core.history.Followers;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.analysis.ReadOptions;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.difference.ChangeData;
import io.hudisql.spark.history.ChangeFeed;
import io.hudisql.spark.history.HudiQuery;
import io.hudisql.spark.history.HudisColumns;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.JobNames;
import io.hudisql.table.setting.Scope;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.streaming.Offset;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** A table's commits as a stream: each batch is an incremental query. */
final class HudiStream implements Source {

  private static final List<Setting> HEEDED =
      Arrays.asList(
          Setting.QUERY_TYPE,
          Setting.MERGE_TYPE,
          Setting.INCREMENTAL_FORMAT,
          Setting.INCREMENTAL_FILTERS,
          Setting.INCREMENTAL_PATHS,
          Setting.DATA_SKIPPING);

  private final SQLContext context;
  private final HudiTable table;
  private final HudiQuery query;
  private final StructType columns;
  private final String startOption;
  private StreamOffset first = StreamOffset.BEGINNING;

  /**
   * @param declared the columns that the reader has declared, if any
   */
  HudiStream(
      SQLContext context,
      HudiTable table,
      Map<String, String> options,
      @Nullable StructType declared) {
    this.context = context;
    check(options);
    this.table = ReadOptions.configured(context.sparkSession(), table, options);
    TableFeatures.checkReadable(table.snapshot().definition(), "stream without Hudi's bundle");
    query = new HudiQuery(context.sparkSession(), options);
    query.checkIncremental(table);
    columns =
        query.givesChangeData()
            ? ChangeData.COLUMNS
            : declared != null
                ? declared
                : HudisColumns.from(Relations.of(table)).schema().asNullable();
    startOption =
        new CaseInsensitiveStringMap(options).getOrDefault(JobNames.STREAM_START, "earliest");
    if (!startOption.matches("(?i)earliest|latest|0+|\\d{14}|\\d{17}")) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(
          JobNames.STREAM_START, startOption, "use earliest, latest or an instant");
    }
  }

  private static void check(Map<String, String> options) {
    SettingCheck.READ_OPTION.check(options);
    for (Setting setting : Setting.all()) {
      if (setting.scopes().contains(Scope.READ)
          && !HEEDED.contains(setting)
          && setting.among(options).filter(value -> !value.matches("(?i)false")).isPresent()) {
        throw SettingCheck.READ_OPTION.refusal(
            setting.key(),
            "a stream does not take it. Use "
                + JobNames.STREAM_START
                + " and "
                + Setting.INCREMENTAL_FORMAT
                + ", or read_new");
      }
    }
  }

  /** Fixes the start, since 'latest' must mean the same after a restart. */
  HudiStream startingAs(Path checkpoint) throws IOException {
    first =
        StreamOffset.first(
            checkpoint,
            table.snapshot().handle().conf(),
            startOption.equalsIgnoreCase("latest")
                ? endOf(table.snapshot()).orElse(StreamOffset.BEGINNING)
                : startOption.equalsIgnoreCase("earliest")
                    ? StreamOffset.BEGINNING
                    : new StreamOffset(startOption));
    return this;
  }

  @Override
  public StructType schema() {
    return columns;
  }

  @Override
  public Option<Offset> getOffset() {
    return Scala.option(SparkErrors.whileRunning(() -> endOf(latest())).orElse(null));
  }

  private Snapshot latest() {
    Snapshot latest = table.snapshot().handle().latest();
    Succession.checkCurrent(latest.definition());
    return latest;
  }

  private static Optional<StreamOffset> endOf(Snapshot snapshot) {
    Versions versions = new Versions(snapshot);
    return versions
        .newestFirst()
        .filter(Followers.settled(snapshot))
        .findFirst()
        .map(version -> new StreamOffset(versions.completionOf(version)));
  }

  @Override
  public Dataset<Row> getBatch(Option<Offset> start, Offset end) {
    Batch batch =
        new Batch(Scala.optional(start).map(StreamOffset::of).orElse(first), StreamOffset.of(end));
    return QueryPlans.dataset(context.sparkSession(), QueryPlans.streamed(batch));
  }

  @Override
  public void stop() {}

  @Override
  public String toString() {
    return "HudiSqlSource[" + table.location() + "]";
  }

  private LogicalPlan changes(StreamOffset start, StreamOffset end) {
    Snapshot latest = latest();
    if (!query.givesChangeData() && !table.tableSchema().canRead(latest.definition())) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "go on with a stream",
          table.name(),
          "a column was dropped, renamed or given another type. Start it again from its checkpoint");
    }
    Versions versions = new Versions(latest);
    ChangeFeed feed =
        new ChangeFeed(
            table.reopened(latest),
            versions,
            start.instant(),
            end.instant(),
            instant -> versionAt(versions, instant));
    return HudisColumns.under(
        context.sparkSession(), Exprs.attributes(columns), query.changes(feed));
  }

  /** An offset is a time of completion, or a commit's instant if it is from before version 8. */
  private static Optional<HoodieInstant> versionAt(Versions versions, String instant) {
    Optional<HoodieInstant> completed =
        versions
            .lastCompletedBy(instant)
            .filter(version -> versions.completionOf(version).equals(instant));
    return completed.isPresent() ? completed : versions.lastBy(instant);
  }

  /** Planned only when run: a restart asks for the last batch again, whose files may be gone. */
  private final class Batch extends BaseRelation implements TableScan {
    private final StreamOffset start;
    private final StreamOffset end;

    Batch(StreamOffset start, StreamOffset end) {
      this.start = start;
      this.end = end;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return columns;
    }

    @Override
    public boolean needConversion() {
      return false;
    }

    @Override
    @SuppressWarnings("unchecked") // Without conversion, Spark takes them for its own rows.
    public RDD<Row> buildScan() {
      RDD<?> rows =
          SparkErrors.whileRunning(
              () -> Plans.prepare(context.sparkSession(), changes(start, end)).toRdd());
      return (RDD<Row>) rows;
    }
  }
}
