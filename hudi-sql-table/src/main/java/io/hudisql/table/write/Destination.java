package io.hudisql.table.write;

import io.hudisql.table.snapshot.Slice;
import java.io.Serializable;
import java.util.Collections;
import java.util.Optional;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.jspecify.annotations.Nullable;

/** One file group that a commit writes, and how. */
public final class Destination implements Serializable {
  private static final long serialVersionUID = 1L;
  public static final int NO_BUCKET = -1;

  /** What becomes of the rows that the group has. */
  public enum Mode {
    /** They stay, and the changes go to a log file. */
    LOG,
    /** They go, changed, into a new base file. */
    REWRITE,
    /** There are none, or all of them are deleted. */
    START_EMPTY
  }

  private final String partition;
  private final @Nullable Slice slice;
  private final int bucket;
  private final boolean keysAreChecked;
  private Mode mode;
  private long inserts;
  private @Nullable Long sortedMark;

  public Destination(Slice slice, Mode mode, boolean keysAreChecked) {
    this(slice.partition(), slice, NO_BUCKET, mode, keysAreChecked);
  }

  Destination(
      String partition, @Nullable Slice slice, int bucket, Mode mode, boolean keysAreChecked) {
    this.partition = partition;
    this.slice = slice;
    this.bucket = bucket;
    this.mode = mode;
    this.keysAreChecked = keysAreChecked;
  }

  /** A new group with no rows, by which a partition exists. */
  public static Destination placeholder(String partition, boolean bucketed) {
    return new Destination(partition, null, bucketed ? 0 : NO_BUCKET, Mode.START_EMPTY, true);
  }

  public String partition() {
    return partition;
  }

  /** The group's current files; none for a new group. */
  public Optional<Slice> slice() {
    return Optional.ofNullable(slice);
  }

  public Mode mode() {
    return mode;
  }

  public long inserts() {
    return inserts;
  }

  /** Whether the new rows' keys are known to differ from each other and from the stored ones. */
  public boolean keysAreChecked() {
    return keysAreChecked || inserts == 0;
  }

  /** For a bucket, whose keys no index has to look for. */
  void addLoggedInserts(long rows) {
    inserts += rows;
  }

  /** Hudi's other indexes look for keys in base files only, so new rows go to one. */
  void addInserts(long rows) {
    inserts += rows;
    mode = mode == Mode.LOG ? Mode.REWRITE : mode;
  }

  /** The slice of a new group that starts with a log. */
  public Slice newSlice(String instant) {
    return new Slice(partition, newFileId(), instant, null, Collections.emptyList());
  }

  /** Gives a new group, and those that it overflows into, this mark of {@link SortedGroups}. */
  public void markSorted(long mark) {
    sortedMark = mark;
  }

  public String newFileId() {
    if (sortedMark != null) {
      return SortedGroups.newId(sortedMark) + "-0";
    }
    return (bucket == NO_BUCKET
            ? FSUtils.createNewFileIdPfx()
            : BucketIdentifier.newBucketFileIdPrefix(bucket))
        + "-0";
  }

  /** A new group for about this many rows that are moved out of others. */
  public static Destination fresh(String partition, int bucket, long rows) {
    Destination destination = new Destination(partition, null, bucket, Mode.START_EMPTY, false);
    destination.addInserts(rows);
    return destination;
  }

  /** A new group for the rows that did not fit into this one. */
  public Destination overflow(long rows) {
    Destination next =
        new Destination(partition, null, NO_BUCKET, Mode.START_EMPTY, keysAreChecked);
    next.addInserts(rows);
    next.sortedMark = sortedMark;
    return next;
  }
}
