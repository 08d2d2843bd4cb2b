package io.hudisql.spark2.write;

import io.hudisql.planner.route.Delivery;
import io.hudisql.planner.route.Routes;
import io.hudisql.planner.route.SortedChanges;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.spark2.read.Hudi0SliceReader;
import io.hudisql.spark2.table.Hudi0Definition;
import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The Spark job that writes a commit's files, by Hudi 0.11's own file writers. */
final class Hudi0WriteJob implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final long TINY_BYTES = 1 << 20;

  private final HoodieTable<?, ?, ?, ?> hudiTable;
  private final String instant;
  private final ChangeFormat format;
  private final Hudi0SliceReader storedRows;
  private final Hudi0SliceReader storedKeys;
  private final Map<HoodieFileGroupId, String> awaitingCompaction;

  /** Hudi 0.11 rolls back only a log's last blocks, so none may follow those of a dead writer. */
  private final boolean otherIsPending;

  Hudi0WriteJob(
      SparkSession session,
      Hudi0Snapshot snapshot,
      HoodieTable<?, ?, ?, ?> hudiTable,
      String instant,
      ChangeFormat format,
      Routes routes) {
    this.hudiTable = hudiTable;
    this.instant = instant;
    this.format = format;
    List<Slice> slices = new ArrayList<>();
    List<Slice> logged = new ArrayList<>();
    for (Destination destination : routes.destinations()) {
      destination.slice().ifPresent(slices::add);
      if (destination.mode() == Destination.Mode.LOG) {
        logged.add(withoutLogs(destination.slice().get()));
      }
    }
    StructType key =
        new StructType().add(HoodieRecord.RECORD_KEY_METADATA_FIELD, DataTypes.StringType);
    storedRows =
        new Hudi0SliceReader(
            session,
            snapshot,
            format.schema(),
            slices,
            Hudi0BaseFileWriter.storedColumns(snapshot.definition()),
            Collections.emptyList());
    storedKeys =
        new Hudi0SliceReader(
            session, snapshot, format.schema(), logged, key, Collections.emptyList());
    awaitingCompaction = new PendingServices(snapshot.metaClient()).compactions();
    otherIsPending =
        snapshot
            .metaClient()
            .getCommitsTimeline()
            .filterPendingExcludingCompaction()
            .getInstants()
            .anyMatch(pending -> !pending.getTimestamp().equals(instant));
  }

  private static Slice withoutLogs(Slice slice) {
    return slice.withLogs(Collections.emptyList());
  }

  List<HoodieWriteStat> run(SparkSession session, Routes routes, JavaRDD<byte[]> staged) {
    return new Delivery<HoodieWriteStat>(session, format, routes, this::write).run(staged);
  }

  private Iterator<HoodieWriteStat> write(
      SortedChanges changes, SortedMap<Integer, Destination> destinations) throws IOException {
    changes.load(SortedChanges.Bypass.NONE);
    List<HoodieWriteStat> files = new ArrayList<>();
    for (Map.Entry<Integer, Destination> entry : destinations.entrySet()) {
      TaskContext.get().killTaskIfInterrupted();
      Destination destination = entry.getValue();
      if (destination.mode() == Destination.Mode.LOG && takesLog(destination.slice().get())) {
        files.addAll(
            new LogWriter(hudiTable, instant, format, destination.slice().get())
                .write(changes, entry.getKey()));
        continue;
      }
      Iterator<InternalRow> stored =
          destination.mode() == Destination.Mode.START_EMPTY
              ? Collections.emptyIterator()
              : storedRows.read(SlicePart.whole(destination.slice().get()));
      files.add(
          new Hudi0BaseFileWriter(hudiTable, instant, format, destination)
              .write(stored, changes, entry.getKey()));
    }
    return files.iterator();
  }

  /** A new base file in place of one more log is what compacts a group. */
  private boolean takesLog(Slice slice) throws IOException {
    Hudi0Definition table = Hudi0Definition.from(format.schema().definition());
    String compaction = awaitingCompaction.get(slice.group());
    long baseBytes = withoutLogs(slice).bytes();
    // Where storage can append, one log file goes on growing.
    boolean due =
        slice.logs().size() >= table.settings().maxLogFiles()
            || slice.bytes() - baseBytes > Math.max(TINY_BYTES, baseBytes);
    if (due && table.settings().inlineCompaction() && compaction == null) {
      return false;
    }
    boolean needsBaseFile = otherIsPending || mayRepeatKeys(slice);
    if (needsBaseFile && compaction != null) {
      throw Hudi0Transaction.awaits(table, compaction);
    }
    return !needsBaseFile;
  }

  /** A log names a row by its key, so it cannot tell two rows with one key apart. */
  private boolean mayRepeatKeys(Slice slice) throws IOException {
    LongStream.Builder hashes = LongStream.builder();
    storedKeys
        .read(SlicePart.whole(withoutLogs(slice)))
        .forEachRemaining(row -> hashes.add(ChangeFormat.keyHash(row.getUTF8String(0), 0)));
    long[] sorted = hashes.build().sorted().toArray();
    return IntStream.range(1, sorted.length).anyMatch(i -> sorted[i] == sorted[i - 1]);
  }
}
