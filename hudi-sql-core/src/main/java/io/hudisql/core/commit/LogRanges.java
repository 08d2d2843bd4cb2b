package io.hudisql.core.commit;

import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.snapshot.Slice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hudi.common.model.HoodieFileGroupId;

/**
 * Completes the statistics of log files that hold only some columns. Hudi's readers test each file
 * alone, so such a file must also cover the values that its rows keep from earlier files.
 */
final class LogRanges {
  private LogRanges() {}

  static void complete(Snapshot snapshot, List<WrittenFile> files, IndexedColumns indexed) {
    Map<HoodieFileGroupId, WrittenFile> logs = new HashMap<>();
    for (WrittenFile file : files) {
      if (file.isLog()
          && file.stat().getNumWrites() > 0
          && file.ranges().size() < indexed.names().size()) {
        logs.put(file.group(), file);
      } else if (file.stat().getNumWrites() == 0) {
        indexed
            .names()
            .forEach(
                column ->
                    file.ranges().put(column, ColumnRange.empty(file.name(), column, indexed)));
      }
    }
    List<Slice> slices = snapshot.slicesOf(logs.keySet());
    ColumnStats stats = new ColumnStats(snapshot, slices, indexed.names());
    for (Slice slice : slices) {
      WrittenFile log = Objects.requireNonNull(logs.get(slice.group()));
      for (String column : indexed.names()) {
        stats
            .range(slice, column)
            .ifPresent(
                range ->
                    log.ranges()
                        .putIfAbsent(column, range.forFile(log.name(), log.stat().getNumWrites())));
      }
    }
  }
}
