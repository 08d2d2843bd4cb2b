package io.hudisql.table.write;

import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import io.hudisql.table.write.Destination.Mode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.index.bucket.BucketIdentifier;

/** Decides which file groups a statement writes: log or base file, and where new rows go. */
public final class FileAssignment {
  /** Zstandard-compressed Parquet is about this share of the same rows in Spark's format. */
  private static final double COMPRESSION = 0.25;

  /** Files are not cut smaller than this just to keep more cores busy. */
  private static final long SMALLEST_SPLIT_BYTES = 16 << 20;

  /** Merging this much costs about as little as writing a log. */
  public static final long TINY_BYTES = 1 << 20;

  /** Copying this much for a few new rows costs less than the rest of a commit. */
  private static final long CHEAP_COPY_BYTES = 4 << 20;

  /** A file of up to this share of the greatest size is too small to be worth keeping in order. */
  private static final double TINY_SHARE = 0.125;

  /** A partition may have this many small files before each insert must fill one. */
  private static final int SMALL_FILES = 4;

  private final TableSnapshot snapshot;
  private final Definition table;
  private final Set<HoodieFileGroupId> unavailable;
  private final boolean keysAreChecked;
  private final boolean logsAllowed;
  private final Map<HoodieFileGroupId, Destination> existing = new HashMap<>();
  private final List<Destination> destinations = new ArrayList<>();

  /**
   * @param unavailable groups that take no new rows: replaced ones, and those a service will
   *     rewrite
   */
  public FileAssignment(
      TableSnapshot snapshot,
      Set<HoodieFileGroupId> unavailable,
      boolean keysAreChecked,
      boolean logsAllowed) {
    this.snapshot = snapshot;
    this.table = snapshot.definition();
    this.unavailable = unavailable;
    this.keysAreChecked = keysAreChecked;
    this.logsAllowed = logsAllowed && table.allowsLogs();
  }

  public List<Destination> destinations() {
    return destinations;
  }

  /** Makes room for changes to stored rows, which take {@code rowBytes} in Spark's format. */
  public Destination change(Slice slice, long rowBytes, boolean needsBaseFile) {
    boolean cheaperAsLog = rowBytes * COMPRESSION < Math.max(TINY_BYTES, slice.bytes() * 0.7);
    boolean log =
        logsAllowed
            && !needsBaseFile
            && (table.logsOperations()
                || (slice.base().isPresent()
                    && (cheaperAsLog || unavailable.contains(slice.group()))));
    return open(slice, log ? Mode.LOG : Mode.REWRITE);
  }

  /** Deletes every row of a group without replacing the group. */
  public void empty(Slice slice) {
    open(slice, Mode.START_EMPTY);
  }

  private Destination open(Slice slice, Mode mode) {
    return existing.computeIfAbsent(
        slice.group(), group -> add(new Destination(slice, mode, keysAreChecked)));
  }

  private Destination add(Destination destination) {
    destinations.add(destination);
    return destination;
  }

  /** The size to give new files, so that a middling insert still uses every core. */
  public long fileBytesFor(long allRowBytes, int cores) {
    long share = (long) (allRowBytes * COMPRESSION / cores) + 1;
    return Math.min(
        table.settings().maxFileBytes(), Math.max(SMALLEST_SPLIT_BYTES, share + share / 4));
  }

  /** Spreads a group's new rows, in order, over small files first and then new ones. */
  public List<Destination> insert(
      InsertGroup group,
      long rows,
      long rowBytes,
      long fileBytes,
      Set<HoodieFileGroupId> replaced) {
    List<Slice> slices =
        snapshot.slices(Collections.singleton(group.partition())).stream()
            .filter(slice -> !replaced.contains(slice.group()))
            .collect(Collectors.toList());
    if (group.bucket() != Destination.NO_BUCKET) {
      boolean log = logsAllowed && keysAreChecked && table.logsOperations();
      Destination bucket =
          slices.stream()
              .filter(
                  slice -> BucketIdentifier.bucketIdFromFileId(slice.fileId()) == group.bucket())
              .findAny()
              .map(slice -> open(slice, log ? Mode.LOG : Mode.REWRITE))
              .orElseGet(() -> create(group, log ? Mode.LOG : Mode.START_EMPTY));
      if (log) {
        bucket.addLoggedInserts(rows);
      } else {
        bucket.addInserts(rows);
      }
      return new ArrayList<>(Collections.singleton(bucket));
    }
    List<Destination> chosen = new ArrayList<>();
    double bytesPerRow = Math.max(1, rowBytes * COMPRESSION / rows);
    long left = rows;
    slices.removeIf(slice -> wouldLoseOrder(slice, rowBytes));
    for (Slice small : smallFiles(slices, mostBytesToCopy(slices, rowBytes))) {
      long room =
          (long)
              (Math.min(fileBytes, table.settings().maxFileBytes() - bytesAfterChanges(small))
                  / bytesPerRow);
      if (left > 0 && room > 0) {
        Destination destination = open(small, Mode.REWRITE);
        destination.addInserts(Math.min(left, room));
        left -= destination.inserts();
        chosen.add(destination);
      }
    }
    for (long files = Math.min(left, (long) Math.ceil(left * bytesPerRow / fileBytes));
        files > 0;
        files--) {
      Destination destination = create(group, Mode.START_EMPTY);
      destination.addInserts(left / files);
      left -= destination.inserts();
      chosen.add(destination);
    }
    return chosen;
  }

  private Destination create(InsertGroup group, Mode mode) {
    return add(new Destination(group.partition(), null, group.bucket(), mode, keysAreChecked));
  }

  /** Under CLUSTER BY, new rows would widen a file's ranges. So only a few join a tiny file. */
  private boolean wouldLoseOrder(Slice slice, long rowBytes) {
    long bytes = bytesAfterChanges(slice);
    return bytes > 0
        && table.settings().text(Declarations.CLUSTERING).isPresent()
        && Math.max((double) bytes, rowBytes * COMPRESSION)
            > table.settings().maxFileBytes() * TINY_SHARE;
  }

  /**
   * A file is copied whole to take new rows. Unless the user has said which files are small, that
   * is done where the rows repay it, or where the partition would otherwise gather files.
   */
  private long mostBytesToCopy(List<Slice> partition, long rowBytes) {
    return table.settings().text(Setting.SMALL_FILE_BYTES).isPresent()
        ? Long.MAX_VALUE
        : Math.max(
            Math.max(CHEAP_COPY_BYTES, (long) (rowBytes * COMPRESSION)),
            partition.stream().mapToLong(Slice::bytes).sum() / SMALL_FILES);
  }

  /** Those that are being rewritten anyway come first, then the smallest. */
  private List<Slice> smallFiles(List<Slice> slices, long mostBytesToCopy) {
    List<Slice> small =
        slices.stream()
            .filter(
                slice ->
                    !unavailable.contains(slice.group())
                        && bytesAfterChanges(slice) < table.settings().smallFileBytes())
            .filter(slice -> isRewritten(slice) || slice.bytes() <= mostBytesToCopy)
            // The record index diffs base files, and would miss a key that a log had deleted.
            .filter(slice -> slice.logs().isEmpty() || !table.hasRowIndex())
            // A new base file would hide the group's deletes from a stream that has yet to read
            // them.
            .filter(
                slice ->
                    !table.logsOperations()
                        || (slice.logs().isEmpty() && !existing.containsKey(slice.group())))
            .sorted(
                Comparator.comparing((Slice slice) -> !isRewritten(slice))
                    .thenComparingLong(Slice::bytes))
            .collect(Collectors.toList());
    List<Slice> cheap =
        small.stream()
            .filter(
                slice ->
                    isRewritten(slice)
                        || (slice.logs().isEmpty() && !existing.containsKey(slice.group())))
            .collect(Collectors.toList());
    // Logs make a group dear to rewrite. One more group is better, but not one for each statement.
    return cheap.isEmpty() && small.size() > 1 && small.get(0).bytes() < SMALLEST_SPLIT_BYTES
        ? small.subList(0, 1)
        : cheap;
  }

  private boolean isRewritten(Slice slice) {
    Destination destination = existing.get(slice.group());
    return destination != null && destination.mode() != Mode.LOG;
  }

  private long bytesAfterChanges(Slice slice) {
    Destination destination = existing.get(slice.group());
    return destination != null && destination.mode() == Mode.START_EMPTY ? 0 : slice.bytes();
  }
}
