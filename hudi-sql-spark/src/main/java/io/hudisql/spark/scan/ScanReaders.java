package io.hudisql.spark.scan;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.fetch.SliceFiles;
import io.hudisql.core.fetch.StoredFile;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.read.Batches;
import io.hudisql.spark.read.Leaders;
import io.hudisql.spark.read.Sieve;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.spark.read.ValueRange;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Hands Spark a task's slices, as column batches or as views of their rows. */
final class ScanReaders implements PartitionReaderFactory {
  private static final long serialVersionUID = 1L;

  private final SliceReader reader;
  private final Sieve sieve;
  private final @Nullable Leaders firstLeaders;
  private final Broadcast<SharedConf> conf;
  private final boolean asViews;

  ScanReaders(
      SliceReader reader,
      Sieve sieve,
      @Nullable Leaders leaders,
      Broadcast<SharedConf> conf,
      boolean asViews) {
    this.sieve = sieve;
    this.firstLeaders = leaders;
    this.reader = reader;
    this.conf = conf;
    this.asViews = asViews;
  }

  @Override
  public boolean supportColumnarReads(InputPartition task) {
    return !asViews;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition task) {
    PartitionReader<ColumnarBatch> batches = createColumnarReader(task);
    return new PartitionReader<InternalRow>() {
      private int row;
      private int rows;

      @Override
      public boolean next() throws IOException {
        if (++row >= rows) {
          row = 0;
          rows = batches.next() ? batches.get().numRows() : 0;
        }
        return rows > 0;
      }

      @Override
      public InternalRow get() {
        return batches.get().getRow(row);
      }

      @Override
      public void close() throws IOException {
        batches.close();
      }
    };
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition task) {
    List<SlicePart> all = ((ScanTask) task).parts;
    List<ValueRange> ranges = ((ScanTask) task).ranges;
    Leaders leaders = firstLeaders == null ? null : firstLeaders.forOneTask();
    Sieve ownSieve = leaders == null ? sieve : sieve.and(leaders);
    return new PartitionReader<ColumnarBatch>() {
      private int opened;
      private @Nullable ReadAhead line;
      private @Nullable Batches batches;
      private @Nullable ColumnarBatch batch;

      @Override
      public boolean next() throws IOException {
        do {
          batch = batches == null ? null : batches.next();
          if (batch == null) {
            close();
            if (isDone()) {
              return false;
            }
            batches = open(all.get(opened++));
          }
        } while (batch == null || batch.numRows() == 0);
        if (leaders != null) {
          leaders.watch(batch, reader.output());
        }
        return true;
      }

      /** For ORDER BY with LIMIT, the most promising parts come first. */
      private boolean isDone() {
        return opened == all.size()
            || (leaders != null
                && ranges.subList(opened, all.size()).stream()
                    .noneMatch(range -> leaders.mayPass(unused -> range)));
      }

      private Batches open(SlicePart part) throws IOException {
        if (line == null) {
          line =
              reader.lineUp(
                  all.stream().map(SlicePart::slice).collect(Collectors.toList()),
                  conf.value().get());
        }
        SliceFiles files = line.next();
        StoredFile file = files.first();
        // For input_file_name() and its kin. Rows that a log changes count as the base file's.
        InputFileBlockHolder.set(
            file.files().makeQualified(file.path()).toUri().toString(),
            part.start(),
            Math.min(part.bytes(), file.length()));
        return reader.read(part, files, ownSieve, conf.value().get());
      }

      @Override
      public ColumnarBatch get() {
        return Objects.requireNonNull(batch);
      }

      @Override
      public void close() throws IOException {
        if (batches != null) {
          InputFileBlockHolder.unset();
          batches.close();
          batches = null;
        }
      }
    };
  }
}
