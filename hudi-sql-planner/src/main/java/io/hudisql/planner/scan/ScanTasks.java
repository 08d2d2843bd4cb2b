package io.hudisql.planner.scan;

import io.hudisql.planner.session.Sessions;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Cuts a scan into tasks. */
public final class ScanTasks {
  private ScanTasks() {}

  /** Packs slices, in order, into tasks of the size that Spark gives to its own file scans. */
  static List<List<SlicePart>> pack(
      SparkSession session, List<Slice> slices, ToIntFunction<Slice> numbers) {
    long openCost = Sessions.conf(session).filesOpenCostInBytes();
    long taskBytes =
        taskBytes(session, slices.stream().mapToLong(slice -> slice.bytes() + openCost).sum());
    List<SlicePart> all = new ArrayList<>();
    for (Slice slice : slices) {
      int parts =
          slice.logs().isEmpty()
              ? (int) Math.max(1, Math.round((double) slice.bytes() / taskBytes))
              : 1;
      for (int index = 0; index < parts; index++) {
        all.add(new SlicePart(slice, numbers.applyAsInt(slice), index, parts));
      }
    }
    return pack(all, part -> part.bytes() + openCost / part.ofHowMany(), taskBytes);
  }

  /** Packs pieces of work, in order, into tasks of about that size. None is empty. */
  public static <T> List<List<T>> pack(
      Collection<T> pieces, ToLongFunction<T> size, long taskBytes) {
    SortedMap<Long, List<T>> tasks = new TreeMap<>();
    long offset = 0;
    for (T piece : pieces) {
      long bytes = size.applyAsLong(piece);
      tasks
          .computeIfAbsent((offset + bytes / 2) / taskBytes, number -> new ArrayList<>())
          .add(piece);
      offset += bytes;
    }
    return new ArrayList<>(tasks.values());
  }

  /** About what Spark gives to its own file scans, but in whole waves of equal tasks. */
  public static long taskBytes(SparkSession session, long totalBytes) {
    SQLConf conf = Sessions.conf(session);
    int cores = session.sparkContext().defaultParallelism();
    long waves =
        Math.max(1, (long) Math.ceil((double) totalBytes / cores / conf.filesMaxPartitionBytes()));
    return Math.max(Math.max(1, conf.filesOpenCostInBytes()), totalBytes / (waves * cores) + 1);
  }
}
