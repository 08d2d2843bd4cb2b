package io.hudisql.spark2.read;

import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark2.table.Hudi0Definition;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordPayload;
import org.apache.hudi.common.table.log.HoodieMergedLogRecordScanner;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A slice's log records, merged by key as Hudi's own reader does. They spill if they must. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hudi declares its payloads raw.
final class Hudi0SliceLog implements AutoCloseable {
  private static final long MEMORY_BYTES = 128 << 20;

  private final HoodieMergedLogRecordScanner scanner;
  private final Map<String, HoodieRecord<? extends HoodieRecordPayload>> records;
  private final AvroRows avro;
  private final Properties properties;
  private final int keyOrdinal;
  private boolean closed;

  Hudi0SliceLog(
      TableSchema schema, Slice slice, String latestCommit, Schema columns, Configuration conf)
      throws IOException {
    Hudi0Definition table = Hudi0Definition.from(schema.definition());
    Path folder = table.folder(slice.partition());
    for (DataFile log : slice.logs()) {
      Path path = new Path(folder, log.name());
      // Hudi would take a cut log for one whose writer failed. Appends may make it longer.
      long length = path.getFileSystem(conf).getFileStatus(path).getLen();
      if (length < log.bytes()) {
        throw ErrorClass.HUDI_FILE_DAMAGED.with(
            path.toString(), "it has " + length + " bytes, but its commit recorded " + log.bytes());
      }
    }
    avro = new AvroRows(columns);
    properties = AvroRows.payloadProperties(schema);
    keyOrdinal = avro.columns().fieldIndex(HoodieRecord.RECORD_KEY_METADATA_FIELD);
    scanner =
        HoodieMergedLogRecordScanner.newBuilder()
            .withFileSystem(folder.getFileSystem(conf))
            .withBasePath(table.location())
            .withPartition(slice.partition())
            .withLogFilePaths(
                slice.logs().stream()
                    .map(log -> new Path(folder, log.name()).toString())
                    .collect(Collectors.toList()))
            .withReaderSchema(columns)
            .withLatestInstantTime(latestCommit)
            .withReadBlocksLazily(true)
            .withBufferSize(1 << 20)
            .withMaxMemorySizeInBytes(MEMORY_BYTES)
            .withSpillableMapBasePath(System.getProperty("java.io.tmpdir"))
            .build();
    records = scanner.getRecords();
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> close());
  }

  /** The base row as the log leaves it; null if it is deleted. */
  @Nullable InternalRow over(InternalRow base) throws IOException {
    HoodieRecord<? extends HoodieRecordPayload> change = records.remove(base.getString(keyOrdinal));
    return change == null
        ? base
        : avro.row(
            change
                .getData()
                .combineAndGetUpdateValue(avro.record(base), avro.schema(), properties));
  }

  /** The keys that no base row has taken, in an order that every read repeats. */
  SortedSet<String> keys() {
    return new TreeSet<>(records.keySet());
  }

  /** Null if the log deletes the key. */
  @Nullable InternalRow alone(String key) throws IOException {
    return avro.row(
        Objects.requireNonNull(records.get(key))
            .getData()
            .getInsertValue(avro.schema(), properties));
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      scanner.close();
    }
  }
}
