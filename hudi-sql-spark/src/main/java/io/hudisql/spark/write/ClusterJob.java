package io.hudisql.spark.write;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.write.BaseFileWriter;
import io.hudisql.core.write.MetaColumns;
import io.hudisql.core.write.TaskFiles;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import io.hudisql.table.write.SortedGroups;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Moves rows into new file groups, each row with the commit time that it has. */
public final class ClusterJob implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int COMMIT_TIME = 0;
  private static final int SEQUENCE = 1;
  private static final int KEY = 2;
  private static final int PARTITION = 3;

  /** Sizes the bloom filters, which grow if this is too low. */
  private static final int BYTES_PER_ROW = 50;

  private final WriteContext context;
  private final TableSchema schema;
  private final SliceReader reader;
  private final Broadcast<SharedConf> conf;

  public ClusterJob(
      SparkSession session, Snapshot snapshot, TableSchema schema, WriteContext context) {
    this.context = context;
    this.schema = schema.withStoredNames();
    reader = new SliceReader(snapshot, schema, columns(schema), Collections.emptyList());
    conf = SharedConf.broadcast(session, snapshot.handle().conf());
  }

  /** The columns of the rows that it takes. */
  public static StructType columns(TableSchema schema) {
    StructType columns = new StructType();
    for (String name : HoodieRecord.HOODIE_META_COLUMNS.subList(0, PARTITION + 1)) {
      columns = columns.add(name, DataTypes.StringType);
    }
    return columns.merge(schema.columns(), true);
  }

  /** Writes one file for each list of slices, which share a partition and a bucket. */
  public List<WrittenFile> concatenate(JavaSparkContext spark, List<List<Slice>> bins) {
    return spark
        .parallelize(bins, bins.size())
        .flatMap(
            bin -> {
              int bucket =
                  context.table().settings().bucketIndex()
                      ? BucketIdentifier.bucketIdFromFileId(bin.get(0).fileId())
                      : Destination.NO_BUCKET;
              try (Output output = new Output(bucket, bin.stream().mapToLong(Slice::bytes).sum())) {
                ReadAhead line = reader.lineUp(bin, conf.value().get());
                for (int i = 0; i < bin.size(); i++) {
                  reader.forEachRow(line.next(), conf.value().get(), output::add);
                }
                return output.finish();
              }
            })
        .collect();
  }

  /**
   * Writes a file for each run of rows of one partition and bin.
   *
   * @param sorted has the number of each row's bin after its {@link #columns}
   * @param inOrder whether the files get the mark of {@link SortedGroups}
   */
  public List<WrittenFile> write(JavaRDD<InternalRow> sorted, long bytesPerFile, boolean inOrder) {
    return sorted
        .mapPartitions(
            rows -> {
              try (Output output = new Output(Destination.NO_BUCKET, bytesPerFile)) {
                output.inOrder = inOrder;
                for (int bin = 0; rows.hasNext(); ) {
                  InternalRow row = rows.next();
                  if (row.getInt(row.numFields() - 1) != bin) {
                    bin = row.getInt(row.numFields() - 1);
                    output.endFile();
                  }
                  output.add(row);
                }
                return output.finish();
              }
            })
        .collect();
  }

  /** The files of one task. */
  private final class Output implements Closeable {
    private final TaskFiles files = WriteJob.taskFiles(context, conf.value().get());
    private final MetaColumns meta = new MetaColumns(context, TaskContext.getPartitionId());
    private final RowShredder values =
        new RowShredder(
            schema,
            Arrays.asList(schema.columns().fieldNames()),
            name -> -1,
            columns(schema)::fieldIndex);
    private final int bucket;
    private final long bytesPerFile;
    private LongStream.Builder keyHashes = LongStream.builder();
    private UTF8String partition = UTF8String.EMPTY_UTF8;
    private @Nullable BaseFileWriter file;
    private boolean inOrder;

    Output(int bucket, long bytesPerFile) {
      this.bucket = bucket;
      this.bytesPerFile = bytesPerFile;
    }

    void add(InternalRow row) throws IOException {
      if (file == null || !partition.equals(row.getUTF8String(PARTITION))) {
        endFile();
        partition = row.getUTF8String(PARTITION).copy();
        Destination group =
            Destination.fresh(partition.toString(), bucket, bytesPerFile / BYTES_PER_ROW);
        if (inOrder) {
          group.markSorted(SortedGroups.mark(context.table(), context.instant()));
        }
        file = new BaseFileWriter(files, meta, group, null);
      }
      UTF8String key = row.isNullAt(KEY) ? UTF8String.EMPTY_UTF8 : row.getUTF8String(KEY);
      keyHashes.add(ChangeFormat.keyHash(key, 0));
      file.keep(
          GroupWriter.bytes(row, COMMIT_TIME),
          GroupWriter.bytes(row, SEQUENCE),
          key.copy().getBytes(),
          values.of(row));
    }

    private void endFile() throws IOException {
      if (file != null) {
        if (!GroupWriter.anyRepeats(keyHashes)) {
          file.declareUniqueKeys();
        }
        HoodieWriteStat stat = file.finish();
        // Hudi's record index looks only at files that report a change.
        stat.setNumInserts(stat.getNumWrites());
        file.close();
        file = null;
        keyHashes = LongStream.builder();
      }
    }

    Iterator<WrittenFile> finish() throws IOException {
      endFile();
      return files.finish().iterator();
    }

    @Override
    public void close() throws IOException {
      try (TaskFiles closing = files) {
        if (file != null) {
          file.close();
        }
      }
    }
  }
}
