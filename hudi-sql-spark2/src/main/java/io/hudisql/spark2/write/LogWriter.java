package io.hudisql.spark2.write;

import io.hudisql.planner.route.SortedChanges;
import io.hudisql.planner.stage.Change;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.planner.stage.Outcome;
import io.hudisql.planner.stage.Producer;
import io.hudisql.spark2.compat.Rows;
import io.hudisql.spark2.read.AvroRows;
import io.hudisql.spark2.table.Hudi0Definition;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.client.SparkTaskContextSupplier;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.HoodieAvroRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.io.HoodieAppendHandle;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;

/** Appends one group's updates and deletes to its log. */
final class LogWriter {
  /** Hudi lets a delete with this ordering value win. An update's own is read from its record. */
  private static final Integer NO_ORDERING = 0;

  private final HoodieTable<?, ?, ?, ?> hudiTable;
  private final String instant;
  private final Slice slice;
  private final AvroRows avro;
  private final UnsafeProjection values;

  LogWriter(HoodieTable<?, ?, ?, ?> hudiTable, String instant, ChangeFormat format, Slice slice) {
    this.hudiTable = hudiTable;
    this.instant = instant;
    this.slice = slice;
    avro = new AvroRows(Hudi0Definition.from(format.schema().definition()).schema());
    // Without updates the changes have no values.
    StructType updated = format.updatedColumns().isEmpty() ? new StructType() : avro.columns();
    values =
        Rows.projection(
            Arrays.stream(updated.fields())
                .map(column -> Rows.column(format.valueColumns(), Outcome.FIRST_VALUE, column))
                .collect(Collectors.toList()));
  }

  @SuppressWarnings({"rawtypes", "unchecked"}) // The table's type arguments play no part here.
  List<HoodieWriteStat> write(SortedChanges changes, int destination) {
    HoodieAppendHandle handle =
        new HoodieAppendHandle(
            hudiTable.getConfig(),
            instant,
            hudiTable,
            slice.partition(),
            slice.fileId(),
            Producer.of(() -> changes.hasAnyOf(destination) ? take(changes) : null),
            new SparkTaskContextSupplier());
    handle.doAppend();
    List<HoodieWriteStat> files = new ArrayList<>();
    for (WriteStatus status : (List<WriteStatus>) handle.close()) {
      // Hudi notes a record that it could not write, and goes on.
      if (status.hasErrors()) {
        throw new HoodieException(
            "Could not log a change to " + slice.fileId(),
            status.getErrors().values().stream().findFirst().orElse(null));
      }
      files.add(status.getStat());
    }
    return files;
  }

  private HoodieRecord<OverwriteWithLatestAvroPayload> take(SortedChanges changes) {
    Change change = changes.current();
    GenericRecord row =
        change.kind() == Change.DELETE ? null : avro.record(values.apply(change.row()));
    HoodieRecord<OverwriteWithLatestAvroPayload> record =
        new HoodieAvroRecord<>(
            new HoodieKey(new String(change.key(), StandardCharsets.UTF_8), slice.partition()),
            new OverwriteWithLatestAvroPayload(row, NO_ORDERING));
    record.setCurrentLocation(new HoodieRecordLocation(slice.baseInstant(), slice.fileId()));
    try {
      changes.advance();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return record;
  }
}
