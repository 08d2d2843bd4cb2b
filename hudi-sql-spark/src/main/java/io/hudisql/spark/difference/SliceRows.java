package io.hudisql.spark.difference;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.fetch.StoredFile;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.read.Batches;
import io.hudisql.spark.read.EqualRows;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A file group as one version had it, for a task to walk through. The meta columns come first. */
final class SliceRows implements Serializable {
  static final int COMMIT_TIME = 0;
  static final int SEQUENCE = 1;
  static final int KEY = 2;
  private static final long serialVersionUID = 1L;

  private final TableSchema schema;
  private final StructType columns;
  private final SliceReader reader;
  private final Slice slice;

  private SliceRows(TableSchema schema, StructType columns, SliceReader reader, Slice slice) {
    this.schema = schema;
    this.columns = columns;
    this.reader = reader;
    this.slice = slice;
  }

  static Map<HoodieFileGroupId, SliceRows> of(Snapshot version, Set<HoodieFileGroupId> groups) {
    TableSchema schema = new TableSchema(version.definition(), Collections.emptyList());
    StructType columns =
        new StructType(
            Stream.concat(
                    HoodieRecord.HOODIE_META_COLUMNS.stream()
                        .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true)),
                    Arrays.stream(schema.inStoredOrder().fields()))
                .toArray(StructField[]::new));
    SliceReader reader = new SliceReader(version, schema, columns, Collections.emptyList());
    return version.slicesOf(groups).stream()
        .collect(
            Collectors.toMap(Slice::group, slice -> new SliceRows(schema, columns, reader, slice)));
  }

  TableSchema schema() {
    return schema;
  }

  StructType columns() {
    return columns;
  }

  long bytes() {
    return slice.bytes();
  }

  /** Each row is valid until the next is asked for. */
  BatchRows whole(Configuration conf) throws IOException {
    return rows(reader, slice, conf);
  }

  /** The same rows, up to their keys. */
  BatchRows addresses(Configuration conf) throws IOException {
    return rows(
        reader.reading(new StructType(Arrays.copyOf(columns.fields(), KEY + 1))), slice, conf);
  }

  /** The records of some of its change data files; nothing if VACUUM has erased one. */
  Optional<Iterator<InternalRow>> captured(
      List<DataFile> names, StructType wanted, Configuration conf) throws IOException {
    Slice logs = new Slice(slice.partition(), slice.fileId(), slice.baseInstant(), null, names);
    List<StoredFile> files =
        reader.lineUp(Collections.emptyList(), conf).add(logs, ReadAhead.Use.NOTHING).next().logs();
    for (StoredFile file : files) {
      if (!file.path().getFileSystem(conf).exists(file.path())) {
        return Optional.empty();
      }
    }
    return Optional.of(reader.recordsOf(files, wanted, conf));
  }

  /** None without a slice. */
  static BatchRows rows(SliceReader of, @Nullable Slice slice, Configuration conf)
      throws IOException {
    return new BatchRows(
        slice == null
            ? null
            : of.read(
                SlicePart.whole(slice),
                of.lineUp(Collections.singletonList(slice), conf).next(),
                conf));
  }

  /** Closes its batches at their end, or else with the task. */
  static final class BatchRows implements Iterator<InternalRow> {
    private @Nullable Batches batches;
    private @Nullable ColumnarBatch batch;
    private int row;
    private int rows;

    BatchRows(@Nullable Batches batches) {
      this.batches = batches;
      TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> close());
    }

    @Override
    public boolean hasNext() {
      try {
        while (row == rows && batches != null) {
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

    void close() {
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
