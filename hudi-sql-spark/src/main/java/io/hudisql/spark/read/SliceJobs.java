package io.hudisql.spark.read;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.fetch.ReadAhead.Use;
import io.hudisql.core.fetch.SliceFiles;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.Footers;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Small jobs over whole slices that need no query plan. */
public final class SliceJobs {
  private SliceJobs() {}

  /** Reads only footers and logs, and those only where the count is not known. */
  public static long countRows(
      SparkSession session, Snapshot snapshot, TableSchema schema, List<Slice> slices) {
    SliceFacts facts = new SliceFacts(snapshot, schema, slices, Collections.emptyList(), true);
    List<Slice> unknown = new ArrayList<>();
    long known = 0;
    for (Slice slice : slices) {
      OptionalLong rows = facts.rowCount(slice);
      known += rows.orElse(0);
      if (!rows.isPresent()) {
        unknown.add(slice);
      }
    }
    return known
        + each(
                session,
                snapshot,
                schema,
                unknown,
                Use.ROW_COUNT,
                (reader, files, conf) -> {
                  long rows = 0;
                  try (Batches batches = reader.read(SlicePart.whole(files.slice()), files, conf)) {
                    for (ColumnarBatch batch = batches.next();
                        batch != null;
                        batch = batches.next()) {
                      rows += batch.numRows();
                    }
                  }
                  return rows;
                })
            .stream()
            .mapToLong(Long::longValue)
            .sum();
  }

  /** The slices whose logs delete a key that passes the test. */
  public static List<Slice> deletingAny(
      SparkSession session,
      Snapshot snapshot,
      TableSchema schema,
      List<Slice> slices,
      TableReader.KeyTest test) {
    List<Boolean> found =
        each(
            session,
            snapshot,
            schema,
            slices,
            Use.LOGS,
            (reader, files, conf) -> {
              for (HoodieLogBlock block : reader.logBlocks(files.logs())) {
                if (deletedKeys(block, conf)
                    .anyMatch(key -> test.passes(files.slice().partition(), key))) {
                  return true;
                }
              }
              return false;
            });
    return those(slices, found);
  }

  private static Stream<String> deletedKeys(HoodieLogBlock block, Configuration conf) {
    if (block instanceof HoodieDeleteBlock) {
      LogRecords deletes = LogRecords.read(block, new StructType(), conf).get(0);
      return IntStream.range(0, deletes.size()).mapToObj(i -> deletes.delete(i).getRecordKey());
    }
    if (!MergeRules.namesOperations(block)) {
      return Stream.empty();
    }
    StructType columns =
        new StructType()
            .add(HoodieRecord.RECORD_KEY_METADATA_FIELD, DataTypes.StringType)
            .add(HoodieRecord.OPERATION_METADATA_FIELD, DataTypes.StringType);
    return LogRecords.read(block, columns, conf).stream()
        .map(LogRecords::rows)
        .flatMap(
            rows ->
                IntStream.range(0, rows.numRows())
                    .filter(row -> MergeRules.isRetraction(rows.column(1), row))
                    .mapToObj(row -> rows.column(0).getUTF8String(row).toString()));
  }

  static List<Slice> those(List<Slice> slices, List<Boolean> found) {
    return IntStream.range(0, slices.size())
        .filter(found::get)
        .mapToObj(slices::get)
        .collect(Collectors.toList());
  }

  /** The slices that have logs, or a base file whose bloom filter still has deleted keys. */
  public static List<Slice> withTracesOfDeletes(
      SparkSession session, Snapshot snapshot, TableSchema schema, List<Slice> slices) {
    return those(
        slices,
        each(
            session,
            snapshot,
            schema,
            slices,
            Use.BASE_FOOTER,
            (reader, files, conf) ->
                !files.logs().isEmpty()
                    || Footers.remembersDeletedKeys(files.base().get().footer())));
  }

  /** Work on one slice, with a reader of no columns. */
  public interface Job<T> extends Serializable {
    T run(SliceReader reader, SliceFiles files, Configuration conf) throws IOException;
  }

  public static <T> List<T> each(
      SparkSession session,
      Snapshot snapshot,
      TableSchema schema,
      List<Slice> slices,
      Use use,
      Job<T> job) {
    if (slices.isEmpty()) {
      return Collections.emptyList();
    }
    SliceReader reader =
        new SliceReader(snapshot, schema, new StructType(), Collections.emptyList());
    Broadcast<SharedConf> conf = SharedConf.broadcast(session, snapshot.handle().conf());
    int tasks = Math.min(slices.size(), 2 * session.sparkContext().defaultParallelism());
    return Jobs.collect(
        Jobs.map(
            Sessions.context(session).parallelize(slices, tasks),
            (task, each) -> {
              List<Slice> own = new ArrayList<>();
              each.forEachRemaining(own::add);
              ReadAhead line =
                  new ReadAhead(TableDefinition.from(schema.definition()), conf.value().get());
              own.forEach(slice -> line.add(slice, use));
              List<T> results = new ArrayList<>();
              while (results.size() < own.size()) {
                results.add(job.run(reader, line.next(), conf.value().get()));
              }
              return results.iterator();
            }));
  }
}
