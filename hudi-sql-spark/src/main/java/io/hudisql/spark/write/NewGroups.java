package io.hudisql.spark.write;

import io.hudisql.core.write.BaseFileWriter;
import io.hudisql.core.write.MetaColumns;
import io.hudisql.core.write.TaskFiles;
import io.hudisql.planner.route.SortedChanges;
import io.hudisql.planner.stage.Change;
import io.hudisql.table.write.Destination;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes new file groups from rows as they come, a few at a time. Loads mostly bring the rows of a
 * group together; a group that comes while there is no room is left to be sorted.
 */
final class NewGroups implements SortedChanges.Bypass, Closeable {
  private static final int MOST_OPEN = 4;

  /**
   * Open files hold their row groups in memory, which take about a quarter of these rows' bytes.
   * Each core may run a task.
   */
  private static final long MOST_ROW_BYTES =
      Math.min(
          1 << 30,
          Runtime.getRuntime().maxMemory() / 4 / Runtime.getRuntime().availableProcessors());

  private final TaskFiles files;
  private final MetaColumns meta;
  private final RowShredder values;
  private final SortedMap<Integer, Destination> unwritten;
  private final Map<Integer, Group> open = new HashMap<>();
  private final Set<Integer> met = new HashSet<>();
  private int lastNumber = -1;
  private @Nullable Group last;

  /**
   * @param unwritten the task's destinations, from which this removes those that it writes
   */
  NewGroups(
      TaskFiles files,
      MetaColumns meta,
      RowShredder values,
      SortedMap<Integer, Destination> unwritten) {
    this.files = files;
    this.meta = meta;
    this.values = values;
    this.unwritten = unwritten;
  }

  @Override
  public boolean takes(int number, Change row) throws IOException {
    if (number != lastNumber) {
      lastNumber = number;
      last = met.add(number) ? begin(number, row) : open.get(number);
    }
    if (last == null) {
      return false;
    }
    if (last.add(row)) {
      open.remove(number);
      unwritten.remove(number);
    }
    return true;
  }

  private @Nullable Group begin(int number, Change first) throws IOException {
    Destination destination = Objects.requireNonNull(unwritten.get(number));
    long rowBytes = destination.inserts() * first.row().getSizeInBytes();
    boolean hasRoom =
        open.isEmpty()
            || (open.size() < MOST_OPEN
                && rowBytes + open.values().stream().mapToLong(group -> group.rowBytes).sum()
                    <= MOST_ROW_BYTES);
    if (!hasRoom
        || destination.slice().isPresent()
        || destination.mode() != Destination.Mode.START_EMPTY) {
      return null;
    }
    Group group = new Group(destination, rowBytes);
    open.put(number, group);
    return group;
  }

  void checkAllRowsCame() {
    if (!open.isEmpty()) {
      throw new IllegalStateException("A new file group got fewer rows than were staged for it");
    }
  }

  @Override
  public void close() throws IOException {
    for (Group group : open.values()) {
      group.file.close();
    }
  }

  private final class Group {
    final long rowBytes;
    final Destination destination;

    final MetaColumns numbers;
    BaseFileWriter file;
    long rowsToCome;
    byte[] key = {};

    Group(Destination destination, long rowBytes) throws IOException {
      this.destination = destination;
      this.rowBytes = rowBytes;
      rowsToCome = destination.inserts();

      numbers = meta.reserve(rowsToCome);
      file = new BaseFileWriter(files, numbers, destination, null);
    }

    /** Returns whether that was the last row. */
    boolean add(Change row) throws IOException {
      if (file.isFull()) {
        file.finish();
        file = new BaseFileWriter(files, numbers, destination.overflow(rowsToCome), null);
      }
      key = row.keyIn(key);
      file.insert(key, values.of(row.row()));
      if (--rowsToCome == 0) {
        file.finish();
      }
      return rowsToCome == 0;
    }
  }
}
