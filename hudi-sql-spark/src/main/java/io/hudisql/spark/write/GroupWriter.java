package io.hudisql.spark.write;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.fetch.SliceFiles;
import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.BaseFileWriter;
import io.hudisql.core.write.FilePatcher;
import io.hudisql.core.write.FileSchemas;
import io.hudisql.core.write.Footers;
import io.hudisql.core.write.LogFileWriter;
import io.hudisql.core.write.MetaColumns;
import io.hudisql.core.write.RowChanges;
import io.hudisql.core.write.TaskFiles;
import io.hudisql.planner.route.SortedChanges;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.Change;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.planner.stage.Outcome;
import io.hudisql.spark.read.Batches;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.spark.schema.StoredFields;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import io.hudisql.table.write.Destination.Mode;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.Type;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes the file groups of one task, each by the cheapest means that can say its changes. */
final class GroupWriter {
  static final int COMMIT_TIME = 0;
  static final int SEQUENCE = 1;
  static final int KEY = 2;
  static final int POSITION = 3;

  private final TaskFiles files;
  private final ChangeFormat format;
  private final SortedChanges changes;
  private final SliceReader storedRows;
  private final Configuration conf;
  private final TableDefinition table;
  private final MetaColumns meta;
  private final List<String> updatedColumns;
  private final RowShredder newRow;
  private final RowShredder updatedValues;
  private final RowShredder patchedValues;
  private final RowShredder updatedRow;
  private final RowShredder keptRow;
  private final Set<HoodieFileGroupId> blocked = new HashSet<>();

  /**
   * @param storedRows reads {@link #storedColumns}
   */
  GroupWriter(
      TaskFiles files,
      ChangeFormat format,
      SortedChanges changes,
      SliceReader storedRows,
      Configuration conf) {
    this.files = files;
    this.format = format;
    this.changes = changes;
    this.storedRows = storedRows;
    this.conf = conf;
    TableSchema schema = format.schema();
    table = TableDefinition.from(schema.definition());
    meta = new MetaColumns(files.context(), TaskContext.getPartitionId());
    updatedColumns = format.writtenColumns();
    List<String> all = Arrays.asList(schema.columns().fieldNames());
    StructType given = format.valueColumns();
    ToIntFunction<String> inChange = name -> Outcome.FIRST_VALUE + FieldPath.indexOf(given, name);
    ToIntFunction<String> inStored = storedColumns(schema)::fieldIndex;
    newRow = new RowShredder(schema, all, inChange, inStored);
    updatedValues = new RowShredder(schema, updatedColumns, inChange, inStored);
    patchedValues = new RowShredder(schema, format.patchedColumns(), inChange, inStored);
    updatedRow =
        new RowShredder(
            schema,
            all,
            name -> updatedColumns.contains(name) ? inChange.applyAsInt(name) : -1,
            inStored);
    keptRow = new RowShredder(schema, all, name -> -1, inStored);
  }

  static StructType storedColumns(TableSchema schema) {
    StructType columns = new StructType();
    for (String name : HoodieRecord.HOODIE_META_COLUMNS.subList(0, POSITION)) {
      columns = columns.add(name, DataTypes.StringType);
    }
    return columns.add(RowAddress.POSITION, DataTypes.LongType).merge(schema.columns(), true);
  }

  /**
   * Writes the task's destinations, which are given by their numbers. Returns {@link
   * Written#blocked}.
   */
  Set<HoodieFileGroupId> write(SortedMap<Integer, Destination> destinations) throws IOException {
    try (NewGroups groups = new NewGroups(files, meta, newRow, destinations)) {
      changes.load(groups);
      groups.checkAllRowsCame();
    }
    ReadAhead line = new ReadAhead(table, conf);
    for (Destination destination : destinations.values()) {
      destination.slice().ifPresent(slice -> line.add(slice, useOf(destination)));
    }
    for (Map.Entry<Integer, Destination> entry : destinations.entrySet()) {
      TaskContext.get().killTaskIfInterrupted();
      write(
          entry.getKey(),
          entry.getValue(),
          entry.getValue().slice().isPresent() ? line.next() : null);
    }
    return blocked;
  }

  private ReadAhead.Use useOf(Destination destination) {
    if (destination.mode() == Mode.START_EMPTY && !files.context().capturesChanges()) {
      return ReadAhead.Use.NOTHING;
    }
    if (destination.mode() != Mode.LOG || table.logsOperations()) {
      return ReadAhead.Use.VALUES;
    }
    return files.context().showsFiles() ? ReadAhead.Use.ROW_COUNT : ReadAhead.Use.BASE_FOOTER;
  }

  /**
   * @param stored the group's files; null for a new group
   */
  private void write(int number, Destination destination, @Nullable SliceFiles stored)
      throws IOException {
    ParquetMetadata base =
        stored == null || destination.mode() == Mode.START_EMPTY
            ? null
            : stored.base().map(StoredParquet::footer).orElse(null);
    // Readers that merge by key would apply a log record to the wrong one of two duplicates.
    if (destination.mode() == Mode.LOG
        && (stored == null
            || base == null
            || Footers.hasUniqueKeys(base)
            || !hasDuplicateKeys(stored))) {
      writeLog(number, destination, stored, base);
    } else if (stored != null && files.context().awaitsCompaction(stored.slice())) {
      blocked.add(stored.slice().group());
      while (changes.hasAnyOf(number)) {
        changes.advance();
      }
    } else {
      writeBaseFile(number, destination, stored, base);
    }
  }

  private void writeLog(
      int number,
      Destination destination,
      @Nullable SliceFiles stored,
      @Nullable ParquetMetadata base)
      throws IOException {
    List<String> columns =
        table.logsOperations() ? FileSchemas.storedColumns(table) : updatedColumns;
    try (LogFileWriter log = new LogFileWriter(files, meta, destination, base, columns)) {
      if (table.logsOperations()) {
        logOperations(number, stored, log);
      } else {
        // A record with a delete marker may turn out to be a delete.
        if (files.context().showsFiles()
            && stored != null
            && base != null
            && !format.schema().deleteMarker().isPresent()) {
          storedRows.blocksByPosition(stored).ifPresent(log::mirrorAfter);
        }
        send(number, log, updatedValues);
      }
      log.finish();
    }
  }

  /** As Flink does, retracts each changed row with the values that it had. */
  private void logOperations(int number, @Nullable SliceFiles stored, LogFileWriter log)
      throws IOException {
    if (stored != null && changes.hasStoredRowOf(number)) {
      storedRows.forEachRow(
          stored,
          conf,
          row -> {
            if (!isNextToChange(number, row)) {
              return;
            }
            Change change = changes.current();
            if (change.kind() == Change.DELETE) {
              log.add(HoodieOperation.DELETE, keyOf(row), keptRow.of(row));
            } else {
              log.add(HoodieOperation.UPDATE_BEFORE, keyOf(row), keptRow.of(row));
              log.add(HoodieOperation.UPDATE_AFTER, keyOf(row), updatedRow.of(change.row(), row));
            }
            changes.advance();
          });
      checkEachRowWasFound(number, stored.slice());
    }
    for (; changes.hasAnyOf(number); changes.advance()) {
      log.add(HoodieOperation.INSERT, changes.current().key(), newRow.of(changes.current().row()));
    }
  }

  private boolean isNextToChange(int number, InternalRow stored) {
    return changes.hasStoredRowOf(number)
        && changes.current().position() == stored.getLong(POSITION);
  }

  private boolean hasDuplicateKeys(SliceFiles stored) throws IOException {
    LongStream.Builder hashes = LongStream.builder();
    SliceReader keys =
        storedRows.reading(
            new StructType().add(HoodieRecord.RECORD_KEY_METADATA_FIELD, DataTypes.StringType));
    keys.forEachRow(
        stored.withoutLogs(),
        conf,
        row -> hashes.add(ChangeFormat.keyHash(row.getUTF8String(0), 0)));
    return anyRepeats(hashes);
  }

  static boolean anyRepeats(LongStream.Builder hashes) {
    long[] sorted = hashes.build().sorted().toArray();
    return IntStream.range(1, sorted.length).anyMatch(i -> sorted[i] == sorted[i - 1]);
  }

  private void writeBaseFile(
      int number,
      Destination destination,
      @Nullable SliceFiles stored,
      @Nullable ParquetMetadata base)
      throws IOException {
    Optional<Slice> slice = destination.slice();
    long inserted;
    try (BaseFileWriter file = new BaseFileWriter(files, meta, destination, base);
        ChangeCapture capture =
            slice.isPresent() && files.context().capturesChanges()
                ? new ChangeCapture(files, slice.get(), format)
                : null) {
      if (stored != null && destination.mode() != Mode.START_EMPTY) {
        if (capture != null || !patch(number, stored, file)) {
          rewriteRows(number, stored, file, capture);
        }
      } else if (stored != null && capture != null) {
        storedRows.forEachRow(stored, conf, row -> capture.deleted(keyOf(row), row));
      }
      while (changes.hasAnyOf(number) && !file.isFull()) {
        file.insert(changes.current().key(), newRow.of(changes.current().row()));
        if (capture != null) {
          capture.inserted(changes.current().key(), changes.current().row());
        }
        changes.advance();
      }
      HoodieWriteStat stat = file.finish();
      if (capture != null) {
        capture.finish(stat);
      }
      inserted = stat.getNumInserts();
    }
    if (changes.hasAnyOf(number)) {
      write(number, destination.overflow(destination.inserts() - inserted), null);
    }
  }

  /** Carries the stored rows over page by page; false, with nothing done, where that cannot be. */
  private boolean patch(int number, SliceFiles stored, BaseFileWriter file) throws IOException {
    StoredParquet base = stored.base().orElse(null);
    if (base == null) {
      return false;
    }
    ColumnMatch match = null;
    if (!table.history().changedSince(stored.slice().baseInstant()).isEmpty()
        || !file.canPatch(base)) {
      List<Type> columns = FileSchemas.whole(table).parquet().getFields();
      match =
          StoredFields.of(table, format.schema().columns(), stored.slice()).match(base, columns);
      if (match.columns().size() < columns.size()) {
        return false;
      }
    }
    boolean folds = !stored.logs().isEmpty();
    try (Batches logged = folds ? storedRows.readLogged(stored, conf).orElse(null) : null) {
      if (folds && logged == null) {
        return false;
      }
      try (FilePatcher patcher = file.patch(base, format.patchedColumns(), folds, match)) {
        if (logged == null) {
          send(number, patcher, patchedValues);
        } else {
          LogFold fold = new LogFold(patcher, logged, format);
          send(number, fold, patchedValues);
          fold.foldUntil(patcher.rowCount());
        }
        patcher.finish(changes.hasAnyOf(number));
      }
    }
    return true;
  }

  private void send(int number, RowChanges receiver, RowShredder values) throws IOException {
    for (; changes.hasStoredRowOf(number); changes.advance()) {
      Change change = changes.current();
      if (change.kind() == Change.DELETE) {
        receiver.delete(change.position(), change.key());
      } else {
        receiver.update(change.position(), change.key(), values.of(change.row()));
      }
    }
  }

  /** The general way, for columns whose pages do not fit and logs that cannot be folded in. */
  private void rewriteRows(
      int number, SliceFiles stored, BaseFileWriter file, @Nullable ChangeCapture capture)
      throws IOException {
    storedRows.forEachRow(
        stored,
        conf,
        row -> {
          byte[] key = keyOf(row);
          Change change = changes.current();
          if (!isNextToChange(number, row)) {
            file.keep(bytes(row, COMMIT_TIME), bytes(row, SEQUENCE), key, keptRow.of(row));
            return;
          }
          if (change.kind() == Change.DELETE) {
            file.countDelete(key);
            if (capture != null) {
              capture.deleted(key, row);
            }
          } else {
            file.update(key, updatedRow.of(change.row(), row));
            if (capture != null) {
              capture.updated(key, change.row(), row);
            }
          }
          changes.advance();
        });
    checkEachRowWasFound(number, stored.slice());
  }

  private void checkEachRowWasFound(int number, Slice slice) {
    if (changes.hasStoredRowOf(number)) {
      throw new IllegalStateException(
          "File group "
              + slice.group()
              + " has no row at position "
              + changes.current().position());
    }
  }

  static byte @Nullable [] bytes(InternalRow row, int ordinal) {
    return row.isNullAt(ordinal) ? null : row.getUTF8String(ordinal).getBytes();
  }

  private static byte[] keyOf(InternalRow row) {
    return row.isNullAt(KEY) ? new byte[0] : row.getUTF8String(KEY).getBytes();
  }
}
