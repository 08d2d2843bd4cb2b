package io.hudisql.spark.format;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.analysis.PathRead;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.stream.MicroBatches;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.JobNames;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import io.hudisql.table.storage.HadoopFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.StreamSinkProvider;
import org.apache.spark.sql.streaming.OutputMode;
import org.jspecify.annotations.Nullable;

/** {@code writeStream.format("hudi")}: each micro-batch is one {@link JobWrite}, applied once. */
public final class JobSink implements Sink {
  private final Map<String, String> options;
  private final List<String> partitionBy;
  private final OutputMode mode;
  private @Nullable TableIdentifier name;
  private @Nullable Sink bundle;
  private Optional<HudiTable> lastSeen = Optional.empty();

  /** The batches that an earlier run began. Hudi's sink may have committed the last of them. */
  private @Nullable Set<String> begun;

  JobSink(Map<String, String> options, List<String> partitionBy, OutputMode mode) {
    this.options = options;
    this.partitionBy = partitionBy;
    this.mode = mode;
  }

  /** Spark shows the stream's checkpoint, table and columns only to the checks of its plan. */
  public static void start(SparkSession session, LogicalPlan plan) {
    if (plan instanceof WriteToStream && ((WriteToStream) plan).sink() instanceof JobSink) {
      WriteToStream stream = (WriteToStream) plan;
      SparkErrors.whileAnalysing(() -> ((JobSink) stream.sink()).startAs(session, stream));
    }
  }

  private JobSink startAs(SparkSession session, WriteToStream stream) throws IOException {
    Path offsets = new Path(stream.resolvedCheckpointLocation(), "offsets");
    begun =
        HadoopFiles.list(offsets.getFileSystem(Sessions.hadoopConf(session)), offsets).stream()
            .map(file -> file.getPath().getName())
            .collect(Collectors.toSet());
    name = Scala.optional(stream.catalogTable()).map(CatalogTable::identifier).orElse(null);
    LogicalPlan none = Plans.empty(Exprs.attributes(stream.inputQuery().schema().asNullable()));
    try {
      prepare(session, none);
    } catch (Exception failure) {
      handOver(session, failure);
    }
    return this;
  }

  /** Creates the table before Spark fills the checkpoint, which some jobs keep in its folder. */
  private void prepare(SparkSession session, LogicalPlan none) throws IOException {
    Map<String, String> first = new HashMap<>(options);
    if (!partitionBy.isEmpty()) {
      first.put(
          DataSourceUtils.PARTITIONING_COLUMNS_KEY(),
          DataSourceUtils.encodePartitioningColumns(Scala.seq(partitionBy)));
    }
    JobOptions job = new JobOptions(first, true);
    if (name != null) {
      BareTable.define(session, name, job, JobWrite.withoutMetaColumns(none));
    }
    JobWrite write = new JobWrite(session, job, none);
    Optional<HudiTable> found = table(session, write);
    refuseIf(job, JobNames.STREAMING + "ignore.failed.batch", "a batch that fails ends the stream");
    refuseIf(job, Setting.TXN_APP_ID.key(), "a stream numbers its own batches");
    if (mode.equals(OutputMode.Update())
        && !found
            .map(table -> table.tableSchema().definition().keyed())
            .orElse(job.get(TableProperties.PRIMARY_KEY).isPresent())) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "outputMode", "in update mode rows come again, so the table needs a record key");
    }
    if (!found.isPresent()) {
      write.run(found, SaveMode.Ignore);
    }
  }

  private static void refuseIf(JobOptions job, String option, String reason) {
    if (job.get(option).filter(value -> !value.equalsIgnoreCase("false")).isPresent()) {
      throw SettingCheck.WRITE_OPTION.refusal(option, reason);
    }
  }

  private Optional<HudiTable> table(SparkSession session, JobWrite write) {
    lastSeen =
        name == null
            ? write.find()
            : Optional.of(ReplacedEntries.load(session, HudiEntries.entry(session, name)));
    return lastSeen;
  }

  private Sink handOver(SparkSession session, Exception failure) {
    // In the other modes Hudi's sink deletes the table for each batch.
    if (!mode.equals(OutputMode.Append())) {
      throw SparkErrors.unchecked(failure);
    }
    bundle =
        HandOver.after(failure, StreamSinkProvider.class, session, options, lastSeen)
            .createSink(
                session.sqlContext(), Scala.immutable(options), Scala.seq(partitionBy), mode);
    return bundle;
  }

  @Override
  public void addBatch(long number, Dataset<Row> batch) {
    if (bundle != null) {
      bundle.addBatch(number, batch);
      return;
    }
    SparkErrors.whileRunning(
        () -> {
          try {
            write(number, batch);
          } catch (Exception failure) {
            handOver(batch.sparkSession(), failure).addBatch(number, batch);
          }
          return this;
        });
  }

  private void write(long number, Dataset<Row> batch) throws IOException {
    SparkSession session = batch.sparkSession();
    Map<String, String> numbered = new HashMap<>(options);
    numbered.put(Setting.TXN_APP_ID.key(), MicroBatches.streamId(session));
    numbered.put(Setting.TXN_VERSION.key(), Long.toString(number));
    JobOptions job = new JobOptions(numbered, true);
    SinkCheckpoint checkpoint = new SinkCheckpoint(job);
    job.notes().put(SinkCheckpoint.KEY, checkpoint.of(number));
    JobWrite write = new JobWrite(session, job, MicroBatches.rows(batch));
    Optional<HudiTable> found = table(session, write);
    if (Objects.requireNonNull(begun, "The stream needs HudiSqlExtension")
            .contains(Long.toString(number))
        && found.isPresent()
        && checkpoint.isHudis(number, found.get().snapshot())) {
      // A stream's state is saved only when its batch is read to the end.
      batch.queryExecution().toRdd().count();
    } else {
      write.run(found, mode.equals(OutputMode.Complete()) ? SaveMode.Overwrite : SaveMode.Append);
    }
  }

  @Override
  public String toString() {
    return "HudiSink[" + PathRead.pathIn(options) + "]";
  }
}
