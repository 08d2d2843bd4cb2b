package io.hudisql.spark.difference;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.fetch.SliceFiles;
import io.hudisql.core.fetch.StoredFile;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.stage.Producer;
import io.hudisql.spark.read.Batches;
import io.hudisql.spark.read.EqualRows;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A file group as one version had it, for a task to walk through. */
final class SliceRows {
  static final int COMMIT_TIME = 0;
  static final int SEQUENCE = 1;
  static final int KEY = 2;

  private final SliceReader reader;
  private final @Nullable SliceFiles files;
  private final Configuration conf;

  /** It has no rows without files. */
  SliceRows(SliceReader reader, @Nullable SliceFiles files, Configuration conf) {
    this.reader = reader;
    this.files = files;
    this.conf = conf;
  }

  StructType columns() {
    return reader.output();
  }

  boolean exists() {
    return files != null;
  }

  /** Each row is valid until the next is asked for. */
  BatchRows whole() throws IOException {
    return read(reader);
  }

  /** The rows at these places among all. */
  Iterator<InternalRow> at(BitSet places) throws IOException {
    BatchRows rows = places.isEmpty() ? new BatchRows(null) : whole();
    return new Producer<InternalRow>() {
      @Override
      protected @Nullable InternalRow produce() {
        int place = places.nextSetBit(rows.place());
        if (place < 0) {
          rows.close();
          return null;
        }
        rows.skipTo(place);
        return rows.next();
      }
    };
  }

  /** The same rows, each with only its commit time, sequence number and key. */
  BatchRows addresses() throws IOException {
    StructType columns = new StructType();
    for (String name : HoodieRecord.HOODIE_META_COLUMNS.subList(0, KEY + 1)) {
      columns = columns.add(name, DataTypes.StringType);
    }
    return read(reader.reading(columns));
  }

  /** The records of some of its change data files; nothing if VACUUM has erased one. */
  Optional<Iterator<InternalRow>> captured(List<DataFile> names, StructType wanted)
      throws IOException {
    Slice slice = Objects.requireNonNull(files).slice();
    Slice logs = new Slice(slice.partition(), slice.fileId(), slice.baseInstant(), null, names);
    List<StoredFile> stored =
        reader.lineUp(Collections.emptyList(), conf).add(logs, ReadAhead.Use.NOTHING).next().logs();
    for (StoredFile file : stored) {
      if (!file.path().getFileSystem(conf).exists(file.path())) {
        return Optional.empty();
      }
    }
    return Optional.of(reader.recordsOf(stored, wanted, conf));
  }

  private BatchRows read(SliceReader of) throws IOException {
    return new BatchRows(
        files == null ? null : of.read(SlicePart.whole(files.slice()), files, conf));
  }

  /** Closes its batches at their end, or else with the task. */
  static final class BatchRows implements Iterator<InternalRow>, AutoCloseable {
    private @Nullable Batches batches;
    private @Nullable ColumnarBatch batch;
    private int row;
    private int rows;
    private int rowsBeforeBatch;

    BatchRows(@Nullable Batches batches) {
      this.batches = batches;
      TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> close());
    }

    @Override
    public boolean hasNext() {
      try {
        while (row == rows && batches != null) {
          rowsBeforeBatch += rows;
          batch = batches.next();
          row = 0;
          rows = batch == null ? 0 : batch.numRows();
          if (batch == null) {
            close();
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return row < rows;
    }

    @Override
    public InternalRow next() {
      InternalRow next = peek();
      row++;
      return next;
    }

    InternalRow peek() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return Objects.requireNonNull(batch).getRow(row);
    }

    /** Whether both have a next row, after any that their files share and that need no decoding. */
    boolean bothHaveNext(BatchRows other) {
      if (row == rows && other.row == other.rows && batches != null && other.batches != null) {
        EqualRows.skipStored(batches, other.batches);
      }
      return hasNext() && other.hasNext();
    }

    /** Moves both past rows that are the same in each, if the next are. Both must have a next. */
    boolean skipEqual(BatchRows other) {
      int equal =
          EqualRows.count(
              Objects.requireNonNull(batch), row, Objects.requireNonNull(other.batch), other.row);
      row += equal;
      other.row += equal;
      return equal > 0;
    }

    /** How many decoded rows came before the next. */
    int place() {
      return rowsBeforeBatch + row;
    }

    void skipTo(int place) {
      while (place() < place && hasNext()) {
        row = Math.min(rows, place - rowsBeforeBatch);
      }
    }

    @Override
    public void close() {
      try (Batches open = batches) {
        batches = null;
        batch = null;
        row = rows;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
