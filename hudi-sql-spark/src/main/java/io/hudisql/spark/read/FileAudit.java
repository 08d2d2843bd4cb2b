package io.hudisql.spark.read;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.fetch.StoredFile;
import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.SourceFile;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Looks at the files of slices, on executors, for damage and for layouts that mislead readers. */
public final class FileAudit {
  private FileAudit() {}

  /** The error for each file that is missing, has another length than recorded, or is malformed. */
  public static List<String> damage(
      SparkSession session, Snapshot snapshot, TableSchema schema, List<Slice> slices) {
    Map<String, Map<String, Long>> changeFiles = changeFiles(snapshot);
    return SliceJobs.each(
            session,
            snapshot,
            schema,
            slices,
            ReadAhead.Use.STORED_VALUES,
            (reader, files, conf) -> {
              List<String> found = new ArrayList<>();
              files.base().ifPresent(base -> check(base::checkPages, found));
              for (StoredFile log : files.logs()) {
                check(
                    () ->
                        reader
                            .logBlocks(Collections.singletonList(log))
                            .forEach(block -> LogRecords.check(block, conf)),
                    found);
              }
              StoredFile first = files.first();
              changeFiles
                  .getOrDefault(first.path().getName(), Collections.emptyMap())
                  .forEach(
                      (name, length) ->
                          check(
                              new StoredFile(
                                      first.files(),
                                      new Path(first.path().getParent(), name),
                                      length)
                                  ::checkLength,
                              found));
              return found;
            })
        .stream()
        .flatMap(List::stream)
        .collect(Collectors.toList());
  }

  /** The names and lengths of the change data files that were written with each base file. */
  private static Map<String, Map<String, Long>> changeFiles(Snapshot snapshot) {
    Map<String, Map<String, Long>> byBaseFile = new HashMap<>();
    if (snapshot.definition().config().isCDCEnabled()) {
      Commits.filesNewestFirst(snapshot.metaClient(), snapshot.commits())
          .filter(stat -> stat.getCdcStats() != null)
          .forEach(
              stat ->
                  stat.getCdcStats()
                      .forEach(
                          (path, length) ->
                              byBaseFile
                                  .computeIfAbsent(
                                      new Path(stat.getPath()).getName(), unused -> new HashMap<>())
                                  .put(new Path(path).getName(), length)));
    }
    return byBaseFile;
  }

  private static void check(Runnable reading, List<String> found) {
    try {
      reading.run();
    } catch (HudiSqlException damaged) {
      found.add(String.valueOf(damaged.getMessage()));
    }
  }

  /** The slices whose base file parquet-mr misreads under some filters. */
  public static List<Slice> misleading(
      SparkSession session, Snapshot snapshot, TableSchema schema, List<Slice> slices) {
    return SliceJobs.those(
        slices,
        SliceJobs.each(
            session,
            snapshot,
            schema,
            slices,
            ReadAhead.Use.BASE_FOOTER,
            (reader, files, conf) -> files.base().isPresent() && misleads(files.base().get())));
  }

  private static boolean misleads(StoredParquet base) {
    try (SourceFile file = new SourceFile(base.newStream(), base.footer())) {
      return file.tripsFilteredReads();
    } catch (IOException malformed) {
      throw base.file().explain(malformed);
    }
  }
}
