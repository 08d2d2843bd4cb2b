package io.hudisql.spark.clone;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.core.write.BaseFileWriter;
import io.hudisql.core.write.Footers;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.planner.stage.Block;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.planner.stage.KeyProof;
import io.hudisql.planner.stage.Numbers;
import io.hudisql.planner.stage.Outcome;
import io.hudisql.planner.stage.Producer;
import io.hudisql.planner.stage.Staged;
import io.hudisql.spark.schema.StoredFields;
import io.hudisql.spark.write.GraftedFiles;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.write.Destination;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.schema.Type;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * One task of a {@link ChunkCopy}. It writes files as the rows come, and stages only their keys'
 * hashes.
 */
final class ChunkCopier implements Staged.Packer<ChunkCopier.Result> {
  /** A file below this size takes the next source file of its partition too. */
  private static final long SMALL_FILE_BYTES = 8 << 20;

  private final Job<?> job;
  private final SourceRows rows;
  private final TableSchema schema;
  private final Partitioning partitioning;
  private final List<Type> candidates;
  private final StructType rowColumns;
  private final KeyProof keys;
  private final GraftedFiles files;
  private final List<@Nullable Object> partitionValues = new ArrayList<>();
  private long sourceRows;
  private String partition = "";
  private long scope;
  private @Nullable BaseFileWriter file;
  private byte[] key = {};
  private boolean isWhole = true;

  /** What all tasks share. */
  static final class Job<T> implements Staged.Tasks<T, Result> {
    private static final long serialVersionUID = 1L;

    private final WriteContext context;
    private final ChangeFormat format;
    private final StoredFields names;
    private final boolean filesMaySpanPartitions;
    private final SourceRows.Reader<T> reader;
    private final Set<String> candidates;
    private final Set<String> unread;
    private final Broadcast<SharedConf> conf;

    /**
     * @param candidates the columns that may be copied
     * @param unread the columns whose values the rows lack
     */
    Job(
        WriteContext context,
        ChangeFormat format,
        ConnectorFiles source,
        SourceRows.Reader<T> reader,
        Set<String> candidates,
        Set<String> unread,
        Broadcast<SharedConf> conf) {
      this.context = context;
      this.format = format;
      this.names = source.names;
      this.filesMaySpanPartitions =
          !new Partitioning(format.schema())
              .inputs().stream()
                  .allMatch(
                      field -> !field.isNested() && source.isOfFolders(format.declaredName(field)));
      this.reader = reader;
      this.candidates = candidates;
      this.unread = unread;
      this.conf = conf;
    }

    @Override
    public Tuple2<Iterator<InternalRow>, Staged.Packer<Result>> start(Iterator<T> input, int tasks)
        throws IOException {
      ChunkCopier copier = new ChunkCopier(this, reader.read(input, conf.value().get()), tasks);
      return new Tuple2<>(Producer.of(copier::nextRow), copier);
    }
  }

  /** What a task has written. */
  static final class Result implements Serializable {
    private static final long serialVersionUID = 1L;

    /** False if it met a file that spans partitions, or one that the survey had not seen so. */
    final boolean isWhole;

    final List<WrittenFile> files;
    final Numbers keys;

    Result(boolean isWhole, List<WrittenFile> files, Numbers keys) {
      this.isWhole = isWhole;
      this.files = files;
      this.keys = keys;
    }
  }

  private ChunkCopier(Job<?> job, SourceRows rows, int tasks) {
    this.job = job;
    this.rows = rows;
    schema = job.format.schema();
    partitioning = new Partitioning(schema);
    candidates = ChunkCopy.columnsOf(schema, job.candidates::contains);
    rowColumns = Outcome.columnsWith(schema.columns());
    keys = new KeyProof(job.format, tasks);
    GraftedFiles own =
        new GraftedFiles(
            job.context, schema, schema.definition().partitionFields(), job.conf.value().get());
    files = own;
    TaskContext.get()
        .addTaskCompletionListener(
            (TaskCompletionListener)
                task -> {
                  try (SourceRows closing = rows) {
                    own.close();
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                });
  }

  private @Nullable InternalRow nextRow() {
    try {
      return isWhole ? rows.next() : null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void add(UnsafeRow row, Block block) {
    try {
      isWhole =
          rows.startsFile() ? enterSource(row) : !job.filesMaySpanPartitions || isInPartition(row);
      if (isWhole) {
        write(row, block);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean isInPartition(UnsafeRow row) {
    for (int i = 0; i < partitionValues.size(); i++) {
      if (!Objects.equals(
          partitionValues.get(i), partitioning.valueIn(row, Outcome.FIRST_VALUE, i))) {
        return false;
      }
    }
    return true;
  }

  private boolean enterSource(UnsafeRow row) throws IOException {
    StoredParquet source = rows.openFile().orElse(null);
    ColumnMatch match = source == null ? ColumnMatch.NONE : job.names.match(source, candidates);
    if (!match.columns().containsAll(job.unread)) {
      return false;
    }
    sourceRows = source == null ? 0 : Footers.rowCount(source.footer());
    files.takeFrom(source, match, rowColumns);
    if (file != null && !(isInPartition(row) && file.size() < SMALL_FILE_BYTES)) {
      endFile();
    }
    partitionValues.clear();
    for (int i = 0; i < partitioning.size(); i++) {
      partitionValues.add(InternalRow.copyValue(partitioning.valueIn(row, Outcome.FIRST_VALUE, i)));
    }
    partition = partitioning.pathOf(row, Outcome.FIRST_VALUE);
    scope = job.format.scopeHash(partition);
    return true;
  }

  private void write(UnsafeRow row, Block block) throws IOException {
    long position = row.getLong(Outcome.POSITION);
    if (file != null && files.endsRowGroupBefore(position) && file.isFull()) {
      endFile();
    }
    if (file == null) {
      file = files.begin(Destination.fresh(partition, Destination.NO_BUCKET, sourceRows));
      // The commit takes place only if that proves true.
      file.declareUniqueKeys();
    }
    UTF8String spelled = keys.keyOf(row, scope, block);
    key = key.length == spelled.numBytes() ? key : new byte[spelled.numBytes()];
    spelled.writeToMemory(key, Platform.BYTE_ARRAY_OFFSET);
    files.add(position, key, row);
  }

  /** The statistics of its pages show a NULL that no row has, since its column was copied. */
  private void endFile() throws IOException {
    BaseFileWriter ended = Objects.requireNonNull(file);
    files.endFile();
    file = null;
    for (FieldPath field : schema.orderingFields()) {
      refuseNull(ended, field.parts(), "it is the ordering field");
    }
    for (StructField column : schema.columns().fields()) {
      if (!column.nullable()) {
        refuseNull(ended, Collections.singletonList(column.name()), "it is declared NOT NULL");
      }
    }
  }

  private void refuseNull(BaseFileWriter ended, List<String> leaf, String reason) {
    if (ended.hasNullIn(leaf)) {
      throw ErrorClass.HUDI_NULL_VALUE.with(
          schema.definition().name(),
          job.format.declaredName(FieldPath.find(schema.columns(), leaf).get()),
          reason);
    }
  }

  @Override
  public Result summary() {
    try {
      if (isWhole && file != null) {
        endFile();
      }
      return new Result(
          isWhole, isWhole ? files.finish() : Collections.emptyList(), keys.summary());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
