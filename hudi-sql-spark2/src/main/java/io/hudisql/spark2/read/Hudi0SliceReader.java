package io.hudisql.spark2.read;

import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.planner.stage.Producer;
import io.hudisql.spark2.compat.Rows;
import io.hudisql.spark2.table.Hudi0Definition;
import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads slices as rows: the base file's, with the log laid over them, each with its address. */
public final class Hudi0SliceReader implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final StructType ADDRESS =
      new StructType()
          .add(RowAddress.SLICE, DataTypes.IntegerType)
          .add(RowAddress.POSITION, DataTypes.LongType);

  private final TableSchema schema;
  private final StructType output;
  private final String latestCommit;
  private final Broadcast<SharedConf> conf;
  private final @Nullable BaseFiles plain;
  private final @Nullable BaseFiles underLogs;

  /**
   * @param slices all that it will be asked for
   * @param output any of the columns, meta columns and {@link RowAddress} columns
   * @param filters a hint: rows that fail them may be left out
   */
  public Hudi0SliceReader(
      SparkSession session,
      Hudi0Snapshot snapshot,
      TableSchema schema,
      List<Slice> slices,
      StructType output,
      List<org.apache.spark.sql.sources.Filter> filters) {
    this.schema = schema;
    this.output = output;
    latestCommit = snapshot.commits().lastInstant().map(HoodieInstant::getTimestamp).orElse("0");
    conf = SharedConf.broadcast(session, snapshot.handle().conf());
    Set<String> wanted = new HashSet<>(Arrays.asList(output.fieldNames()));
    plain =
        slices.stream().anyMatch(slice -> slice.logs().isEmpty())
            ? new BaseFiles(
                session,
                snapshot,
                wanted::contains,
                wanted.contains(RowAddress.POSITION) ? Collections.emptyList() : filters)
            : null;
    wanted.addAll(columnsReadWhole(schema));
    wanted.add(HoodieRecord.RECORD_KEY_METADATA_FIELD);
    wanted.add(HoodieRecord.PARTITION_PATH_METADATA_FIELD);
    boolean all = schema.definition().mergeMode() == Hudi0Definition.MergeMode.CUSTOM;
    underLogs =
        slices.stream().anyMatch(slice -> !slice.logs().isEmpty())
            ? new BaseFiles(
                session, snapshot, name -> all || wanted.contains(name), Collections.emptyList())
            : null;
  }

  /** The columns that merging reads, whichever a query wants. */
  public static List<String> columnsReadWhole(TableSchema schema) {
    List<FieldPath> fields = new ArrayList<>(schema.orderingFields());
    schema.deleteMarker().ifPresent(fields::add);
    return fields.stream().map(FieldPath::columnName).collect(Collectors.toList());
  }

  /** The next row overwrites each. */
  public Iterator<InternalRow> read(SlicePart part) throws IOException {
    Slice slice = part.slice();
    DataFile first = slice.files().get(0);
    Path file =
        new Path(Hudi0Definition.from(schema.definition()).folder(slice.partition()), first.name());
    // For input_file_name() and its kin. Rows that a log changes count as the base file's.
    InputFileBlockHolder.set(
        file.toUri().toString(), part.start(), Math.min(part.bytes(), first.bytes()));
    BaseFiles files = Objects.requireNonNull(slice.logs().isEmpty() ? plain : underLogs);
    SliceRows rows =
        new SliceRows(files, part.number(), slice.logs().isEmpty() ? null : log(slice));
    if (!slice.base().isPresent()) {
      return rows;
    }
    if (part.bytes() == slice.bytes()) {
      rows.base = files.read(file, 0, slice.base().get().bytes());
      return rows;
    }
    List<BlockMetaData> all;
    try (ParquetFileReader footer =
        ParquetFileReader.open(HadoopInputFile.fromPath(file, conf.value().get()))) {
      all = footer.getFooter().getBlocks();
    }
    List<BlockMetaData> own = part.choose(all);
    if (!own.isEmpty()) {
      BlockMetaData last = own.get(own.size() - 1);
      long start = own.get(0).getStartingPos();
      rows.base = files.read(file, start, last.getStartingPos() + last.getCompressedSize() - start);
      rows.position =
          all.subList(0, all.indexOf(own.get(0))).stream()
              .mapToLong(BlockMetaData::getRowCount)
              .sum();
    }
    return rows;
  }

  Hudi0SliceLog log(Slice slice) throws IOException {
    return new Hudi0SliceLog(
        schema,
        slice,
        latestCommit,
        Objects.requireNonNull(underLogs).avro(),
        new Configuration(conf.value().get()));
  }

  private final class SliceRows extends Producer<InternalRow> {
    private final InternalRow address = new SpecificInternalRow(ADDRESS);
    private final JoinedRow addressed = new JoinedRow();
    private final UnsafeProjection projection;
    private final @Nullable Hudi0SliceLog log;
    private @Nullable Iterator<String> logOnly;
    Iterator<InternalRow> base = Collections.emptyIterator();
    long position;

    SliceRows(BaseFiles files, int number, @Nullable Hudi0SliceLog log) {
      this.log = log;
      address.setInt(0, number);
      projection = Rows.converting(Rows.concat(files.columns(), ADDRESS), output);
    }

    @Override
    protected @Nullable InternalRow produce() {
      try {
        InternalRow row = nextStored();
        return row == null ? null : projection.apply(addressed.apply(row, address));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private @Nullable InternalRow nextStored() throws IOException {
      InternalRow row = null;
      while (row == null && base.hasNext()) {
        address.setLong(1, position++);
        row = log == null ? base.next() : log.over(base.next());
      }
      if (row != null || log == null) {
        return row;
      }
      if (logOnly == null) {
        logOnly = log.keys().iterator();
        position = RowAddress.FIRST_LOG_ONLY_POSITION;
      }
      while (row == null && logOnly.hasNext()) {
        address.setLong(1, position++);
        row = log.alone(logOnly.next());
      }
      if (row == null) {
        log.close();
      }
      return row;
    }
  }
}
