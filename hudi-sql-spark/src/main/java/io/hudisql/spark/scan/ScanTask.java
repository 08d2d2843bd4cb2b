package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.Slice;
import io.hudisql.spark.read.Batches;
import io.hudisql.spark.read.SlicePart;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.session.SharedConf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** The slices that one task reads. */
final class ScanTask implements InputPartition {
  private static final long serialVersionUID = 1L;

  private final List<SlicePart> parts = new ArrayList<>();

  static ScanTask of(Stream<Slice> slices, ToIntFunction<Slice> numbers) {
    ScanTask task = new ScanTask();
    slices.forEach(slice -> task.parts.add(new SlicePart(slice, numbers.applyAsInt(slice), 0, 1)));
    return task;
  }

  /** Packs slices, in order, into tasks of the size that Spark gives to its own file scans. */
  static List<ScanTask> pack(
      SparkSession session, List<Slice> slices, ToIntFunction<Slice> numbers) {
    long openCost = Sessions.conf(session).filesOpenCostInBytes();
    long taskBytes =
        ScanTasks.taskBytes(
            session, slices.stream().mapToLong(slice -> slice.bytes() + openCost).sum());
    SortedMap<Long, ScanTask> tasks = new TreeMap<>();
    long offset = 0;
    for (Slice slice : slices) {
      int parts =
          slice.logs().isEmpty()
              ? (int) Math.max(1, Math.round((double) slice.bytes() / taskBytes))
              : 1;
      for (int index = 0; index < parts; index++) {
        SlicePart part = new SlicePart(slice, numbers.applyAsInt(slice), index, parts);
        long bytes = part.bytes() + openCost / parts;
        tasks
            .computeIfAbsent((offset + bytes / 2) / taskBytes, number -> new ScanTask())
            .parts
            .add(part);
        offset += bytes;
      }
    }
    return new ArrayList<>(tasks.values());
  }

  static final class Readers implements PartitionReaderFactory {
    private static final long serialVersionUID = 1L;

    private final SliceReader reader;
    private final Broadcast<SharedConf> conf;

    Readers(SliceReader reader, Broadcast<SharedConf> conf) {
      this.reader = reader;
      this.conf = conf;
    }

    @Override
    public boolean supportColumnarReads(InputPartition task) {
      return true;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition task) {
      throw new UnsupportedOperationException("Hudi tables are read in column batches");
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition task) {
      Iterator<SlicePart> parts = ((ScanTask) task).parts.iterator();
      return new PartitionReader<ColumnarBatch>() {
        private @Nullable Batches batches;
        private @Nullable ColumnarBatch batch;

        @Override
        public boolean next() throws IOException {
          do {
            batch = batches == null ? null : batches.next();
            if (batch == null) {
              close();
              if (!parts.hasNext()) {
                return false;
              }
              batches = reader.read(parts.next(), conf.value().get());
            }
          } while (batch == null || batch.numRows() == 0);
          return true;
        }

        @Override
        public ColumnarBatch get() {
          return Objects.requireNonNull(batch);
        }

        @Override
        public void close() throws IOException {
          if (batches != null) {
            batches.close();
            batches = null;
          }
        }
      };
    }
  }
}
