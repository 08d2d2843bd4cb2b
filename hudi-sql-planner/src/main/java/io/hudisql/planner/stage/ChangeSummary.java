package io.hudisql.planner.stage;

import io.hudisql.table.write.InsertGroup;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** What one task has staged: enough for the driver to count, check and plan files. */
public final class ChangeSummary implements Serializable {
  private static final long serialVersionUID = 1L;

  final Map<Integer, Tally> bySlice = new HashMap<>();
  final List<InsertGroup> groups = new ArrayList<>();
  final List<Tally> byGroup = new ArrayList<>();
  final List<ValueSummary> uncheckedKeys = new ArrayList<>();
  final Roaring64NavigableMap matchedSourceRows = new Roaring64NavigableMap();
  final String executor = SparkEnv.get().executorId();
  final Numbers addresses;
  final Numbers keyHashes;
  final Numbers sourceRows;
  long updated;
  long deleted;
  long inserted;
  long skipped;
  boolean ambiguousKeys;

  ChangeSummary(int tasks) {
    addresses = new Numbers(tasks);
    keyHashes = new Numbers(tasks);
    sourceRows = new Numbers(tasks);
  }

  /** The id of the executor that holds the changes. */
  public String executor() {
    return executor;
  }

  /** The changes to stored rows, by slice number. */
  public Map<Integer, Tally> bySlice() {
    return bySlice;
  }

  /** The places of new rows; a change names one by its index. */
  public List<InsertGroup> groups() {
    return groups;
  }

  public List<Tally> byGroup() {
    return byGroup;
  }

  /** The task's new rows have been staged again, so its own go nowhere. */
  void forgetNewRows() {
    groups.clear();
    byGroup.clear();
  }

  /** The changes bound for one place. */
  public static final class Tally implements Serializable {
    private static final long serialVersionUID = 1L;

    long rows;
    long bytes;
    boolean deletes;
    boolean needsBaseFile;
    boolean unchecked;

    public static Tally sum(Tally left, Tally right) {
      Tally sum = new Tally();
      sum.rows = left.rows + right.rows;
      sum.bytes = left.bytes + right.bytes;
      sum.deletes = left.deletes || right.deletes;
      sum.needsBaseFile = left.needsBaseFile || right.needsBaseFile;
      sum.unchecked = left.unchecked || right.unchecked;
      return sum;
    }

    public long rows() {
      return rows;
    }

    public long bytes() {
      return bytes;
    }

    public boolean hasDeletes() {
      return deletes;
    }

    /** Whether one of the changes is something that a log cannot say. */
    public boolean needsBaseFile() {
      return needsBaseFile;
    }

    /** Whether some new row's key must still be looked for in the table. */
    public boolean isUnchecked() {
      return unchecked;
    }
  }
}
