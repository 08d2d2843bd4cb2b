package io.hudisql.spark.clone;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.fetch.SliceFiles;
import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.BaseFileWriter;
import io.hudisql.core.write.FileSchemas;
import io.hudisql.core.write.Footers;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.read.Batches;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.spark.schema.StoredFields;
import io.hudisql.spark.write.GraftedFiles;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import io.hudisql.table.write.SortedGroups;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.parquet.schema.Type;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * The job that gives each slice of a Hudi table a base file in its clone, with its logs folded in.
 */
final class SliceCopies implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String KEY = HoodieRecord.RECORD_KEY_METADATA_FIELD;
  private static final byte[] NO_KEY = {};

  /** Sizes the bloom filter of a slice without a base file, which grows if this is too low. */
  private static final int BYTES_PER_ROW = 50;

  private final TableDefinition source;
  private final StructType columns;
  private final TableSchema clone;
  private final WriteContext context;
  private final SliceReader reader;
  private final Broadcast<SharedConf> conf;

  SliceCopies(
      SparkSession session,
      Snapshot snapshot,
      TableSchema source,
      TableSchema clone,
      WriteContext context) {
    this.source = snapshot.definition();
    this.columns = source.columns();
    this.clone = clone.withStoredNames();
    this.context = context;
    reader = new SliceReader(snapshot, source, columns, Collections.emptyList());
    conf = SharedConf.broadcast(session, snapshot.handle().conf());
  }

  List<WrittenFile> run(SparkSession session, List<Slice> slices) {
    if (slices.isEmpty()) {
      return Collections.emptyList();
    }
    return Jobs.collect(
        Jobs.map(
            Shares.of(session, slices, Slice::bytes),
            (task, own) -> copyAll(own.next()).iterator()));
  }

  private List<WrittenFile> copyAll(List<Slice> slices) throws IOException {
    ReadAhead line = new ReadAhead(source, conf.value().get());
    slices.forEach(slice -> line.add(slice, ReadAhead.Use.COPY));
    try (GraftedFiles files =
        new GraftedFiles(context, clone, Collections.emptyList(), conf.value().get())) {
      for (int i = 0; i < slices.size(); i++) {
        TaskContext.get().killTaskIfInterrupted();
        copy(line.next(), files);
        files.endFile();
      }
      return files.finish();
    }
  }

  private void copy(SliceFiles slice, GraftedFiles files) throws IOException {
    StoredParquet base = slice.base().orElse(null);
    BaseFileWriter file = files.begin(destinationOf(slice));
    List<Type> wanted = new ArrayList<>(FileSchemas.whole(context.table()).parquet().getFields());
    wanted.removeIf(
        column ->
            TableSchema.isMetaColumn(column.getName())
                && !(column.getName().equals(KEY) && source.hasMetaFields()));

    ColumnMatch match =
        base == null
            ? ColumnMatch.NONE
            : StoredFields.of(source, columns, slice.slice()).match(base, wanted);
    boolean hasLogs = !slice.logs().isEmpty();

    SliceReader values = reader.reading(columnsToRead(hasLogs ? ColumnMatch.NONE : match));
    Optional<Batches> logged =
        hasLogs && match.columns().size() == wanted.size()
            ? values.readLogged(slice, conf.value().get())
            : Optional.empty();
    try (Batches rows =
        logged.isPresent()
            ? logged.get()
            : values.read(SlicePart.whole(slice.slice()), slice, conf.value().get())) {
      ColumnMatch copied = hasLogs && !logged.isPresent() ? ColumnMatch.NONE : match;
      if (base != null && copied.columns().contains(KEY)) {
        file.takeKeysOf(base.footer(), !hasLogs);
      }
      files.takeFrom(base, copied, StorableTypes.withStoredNames(values.output()));
      add(rows, files, values.output(), logged.isPresent());
    }
  }

  /**
   * @param changesOnly whether only the rows from a log have a key and values
   */
  private static void add(Batches rows, GraftedFiles files, StructType read, boolean changesOnly)
      throws IOException {
    int key = FieldPath.indexOf(read, KEY);
    for (ColumnarBatch batch = rows.next(); batch != null; batch = rows.next()) {
      for (int i = 0; i < batch.numRows(); i++) {
        InternalRow row = batch.getRow(i);
        boolean hasKey = key >= 0 && !row.isNullAt(key);
        files.add(
            row.getLong(0),
            hasKey && !changesOnly ? row.getUTF8String(key).getBytes() : NO_KEY,
            row);
        if (hasKey && changesOnly) {
          files.change(row);
        }
      }
    }
  }

  /** The position, and what the columns that are not matched are made of. */
  private StructType columnsToRead(ColumnMatch match) {
    Set<String> matched = new HashSet<>(match.columns());
    clone.hiddenPartitions().stream()
        .filter(hidden -> !match.columns().contains(hidden.name()))
        .forEach(hidden -> matched.remove(hidden.source().columnName()));
    StructType read = new StructType().add(RowAddress.POSITION, DataTypes.LongType);
    if (source.hasMetaFields() && !matched.contains(KEY)) {
      read = read.add(KEY, DataTypes.StringType);
    }
    for (StructField column : columns.fields()) {
      read = matched.contains(AvroNames.of(column.name())) ? read : read.add(column);
    }
    return read;
  }

  private Destination destinationOf(SliceFiles files) {
    Slice slice = files.slice();
    Destination group =
        Destination.fresh(
            slice.partition(),
            context.table().settings().bucketIndex()
                ? BucketIdentifier.bucketIdFromFileId(slice.fileId())
                : Destination.NO_BUCKET,
            files
                .base()
                .map(base -> Footers.rowCount(base.footer()))
                .orElse(slice.bytes() / BYTES_PER_ROW));
    if (!context.table().clusterFields().isEmpty()
        && !context.table().settings().bucketIndex()
        && slice.logs().isEmpty()
        && SortedGroups.isMarked(source, slice)) {
      group.markSorted(SortedGroups.mark(context.table(), context.instant()));
    }
    return group;
  }
}
