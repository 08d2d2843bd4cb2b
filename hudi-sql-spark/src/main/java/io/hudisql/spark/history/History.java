package io.hudisql.spark.history;

import io.hudisql.core.history.Generations;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.sql.Timestamp;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** DESCRIBE HISTORY and DESCRIBE DETAIL. */
public final class History {
  public static final StructType COMMITS =
      StructType.fromDDL(
          "version STRING, timestamp TIMESTAMP, operation STRING, num_updated_rows BIGINT,"
              + " num_deleted_rows BIGINT, num_inserted_rows BIGINT, action STRING,"
              + " application_id STRING, metrics MAP<STRING, STRING>");
  public static final StructType DETAIL =
      StructType.fromDDL(
          "format STRING, name STRING, location STRING, type STRING, table_version INT,"
              + " primary_key ARRAY<STRING>, ordering_fields ARRAY<STRING>,"
              + " partition_columns ARRAY<STRING>, version STRING, last_modified TIMESTAMP,"
              + " earliest_version STRING, num_files BIGINT, num_log_files BIGINT,"
              + " size_in_bytes BIGINT, indexes ARRAY<STRING>, properties MAP<STRING, STRING>");

  private final Versions versions;

  public History(Snapshot latest) {
    this.versions = new Versions(latest);
  }

  public List<Row> commits(long limit) {
    return new Generations(versions)
        .newestFirst(limit).stream()
            .map(version -> describe(version.among(), version.commit()))
            .collect(Collectors.toList());
  }

  private static Row describe(Versions versions, HoodieInstant version) {
    HoodieCommitMetadata commit = Commits.read(versions.latest().metaClient(), version);
    Map<String, String> metrics = new TreeMap<>();
    commit
        .getExtraMetadata()
        .forEach(
            (key, value) -> {
              if (key.startsWith(StatementMetrics.PREFIX)) {
                metrics.put(key.substring(StatementMetrics.PREFIX.length()), value);
              }
            });
    metrics.put("files_written", Integer.toString(commit.getWriteStats().size()));
    metrics.put("bytes_written", Long.toString(commit.fetchTotalBytesWritten()));
    boolean changesRows = WriteOperationType.canUpdateSchema(commit.getOperationType());
    BiFunction<String, ToLongFunction<HoodieWriteStat>, Long> rows =
        (metric, ofFile) ->
            Optional.ofNullable(metrics.get(metric))
                .map(Long::valueOf)
                .orElse(changesRows ? commit.getWriteStats().stream().mapToLong(ofFile).sum() : 0);
    return RowFactory.create(
        version.requestedTime(),
        completionOf(versions, version),
        commit
            .getExtraMetadata()
            .getOrDefault(CommitContents.OPERATION, String.valueOf(commit.getOperationType())),
        rows.apply("num_updated_rows", HoodieWriteStat::getNumUpdateWrites),
        rows.apply("num_deleted_rows", HoodieWriteStat::getNumDeletes),
        rows.apply("num_inserted_rows", HoodieWriteStat::getNumInserts),
        version.getAction(),
        commit.getMetadata(StatementRun.APPLICATION),
        Scala.immutable(metrics));
  }

  public List<Row> detail() throws IOException {
    Snapshot snapshot = versions.latest();
    TableDefinition table = snapshot.definition();
    TableSchema schema = new TableSchema(table, Collections.emptyList());
    List<Slice> slices = snapshot.slices(partition -> true);
    Optional<HoodieInstant> newest = versions.newestFirst().findFirst();
    Map<String, String> properties = StoredSettings.read(snapshot.metaClient());
    properties.keySet().removeIf(key -> !TableProperties.hudiKey(key).isPresent());
    return Results.row(
        "hudi",
        table.name(),
        table.location(),
        table.mergeOnRead() ? "mor" : "cow",
        table.version(),
        Scala.seq(schema.declaredNames(table.keyFields())),
        Scala.seq(schema.declaredNames(table.orderingFields())),
        Scala.seq(schema.declaredNames(table.partitionedBy())),
        newest.map(HoodieInstant::requestedTime).orElse(null),
        newest.map(version -> completionOf(versions, version)).orElse(null),
        new Generations(versions).earliest().map(HoodieInstant::requestedTime).orElse(null),
        slices.stream().mapToLong(slice -> slice.files().size()).sum(),
        slices.stream().mapToLong(slice -> slice.logs().size()).sum(),
        slices.stream().mapToLong(Slice::bytes).sum(),
        Scala.seq(new TreeSet<>(table.indexes())),
        Scala.immutable(properties));
  }

  private static @Nullable Timestamp completionOf(Versions versions, HoodieInstant version) {
    return versions.momentOf(versions.completionOf(version)).map(Timestamp::from).orElse(null);
  }
}
