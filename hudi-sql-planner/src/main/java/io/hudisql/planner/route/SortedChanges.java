package io.hudisql.planner.route;

import io.hudisql.planner.compat.SparkCall;
import io.hudisql.planner.stage.Block;
import io.hudisql.planner.stage.Change;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.apache.spark.util.collection.unsafe.sort.RecordComparator;
import org.apache.spark.util.collection.unsafe.sort.UnsafeExternalSorter;
import org.apache.spark.util.collection.unsafe.sort.UnsafeSorterIterator;
import org.jspecify.annotations.Nullable;

/** One task's changes, by destination and then position, new rows last. They spill if they must. */
public final class SortedChanges implements AutoCloseable {
  private static final int DESTINATION_SHIFT = 34;
  private static final long NEW_ROW = 1L << 33;
  private static final int MERGE_ALL_AT_ONCE = -1;

  /** To clear a page of Spark's size takes longer than a small task does. */
  private static final long MOST_PAGE_BYTES = (4 << 20) - 64;

  private final UnsafeExternalSorter sorter;
  private final Change change;
  private final Arrivals arrivals;
  private @Nullable UnsafeSorterIterator sorted;
  private long newRows;
  private long prefix = -1;

  /** A task's changes as they come. */
  interface Arrivals {
    void sendTo(Receiver receiver) throws IOException;
  }

  interface Receiver {
    void receive(Block.Cursor record, int destination) throws IOException;
  }

  /** Writes some new rows as they come, which spares them the sort. */
  public interface Bypass {
    Bypass NONE = (destination, row) -> false;

    /** Must take all of a destination's rows, or none. */
    boolean takes(int destination, Change row) throws IOException;
  }

  SortedChanges(Change view, Arrivals arrivals) {
    this.arrivals = arrivals;
    TaskContext task = TaskContext.get();
    change = view;
    sorter =
        SparkCall.SORTER.call(
            task.taskMemoryManager(),
            SparkEnv.get().blockManager(),
            SparkEnv.get().serializerManager(),
            task,
            (Supplier<RecordComparator>) PrefixDecides::new,
            PrefixComparators.LONG,
            4096,
            Math.min(MOST_PAGE_BYTES, task.taskMemoryManager().pageSizeBytes()),
            Integer.MAX_VALUE,
            Long.MAX_VALUE,
            MERGE_ALL_AT_ONCE,
            true);
  }

  /** Takes in the changes that the bypass leaves, and moves to the first. */
  public void load(Bypass bypass) throws IOException {
    arrivals.sendTo(
        (record, destination) -> {
          if (!change.at(record).isInsert() || !bypass.takes(destination, change)) {
            add(record, destination);
          }
        });
    advance();
  }

  private void add(Block.Cursor record, int destination) throws IOException {
    long place = change.isInsert() ? NEW_ROW | newRows++ : change.position();
    sorter.insertRecord(
        record.base(),
        record.offset(),
        record.length(),
        (long) destination << DESTINATION_SHIFT | place,
        false);
  }

  /** Moves to the next change. Several deletes of one row count as one. */
  public void advance() throws IOException {
    if (sorted == null) {
      sorted = sorter.getSortedIterator();
    }
    long previous = prefix;
    while (prefix == previous && sorted.hasNext()) {
      sorted.loadNext();
      prefix = sorted.getKeyPrefix();
      change.at(sorted.getBaseObject(), sorted.getBaseOffset(), sorted.getRecordLength());
    }
    prefix = prefix == previous ? Long.MAX_VALUE : prefix;
  }

  public boolean hasStoredRowOf(int destination) {
    return prefix >>> DESTINATION_SHIFT == destination && (prefix & NEW_ROW) == 0;
  }

  public boolean hasAnyOf(int destination) {
    return prefix >>> DESTINATION_SHIFT == destination;
  }

  public Change current() {
    return change;
  }

  @Override
  public void close() {
    sorter.cleanupResources();
  }

  private static final class PrefixDecides extends RecordComparator {
    @Override
    public int compare(
        Object left,
        long leftOffset,
        int leftLength,
        Object right,
        long rightOffset,
        int rightLength) {
      return 0;
    }
  }
}
