package io.hudisql.table.write;

import java.util.LinkedHashMap;
import java.util.Map;

/** How many rows a statement changed, and how many of its source rows lost to newer ones. */
public final class RowCounts {
  public static final RowCounts NONE = new RowCounts(0, 0, 0, 0);

  private final long updated;
  private final long deleted;
  private final long inserted;
  private final long skipped;

  public RowCounts(long updated, long deleted, long inserted, long skipped) {
    this.updated = updated;
    this.deleted = deleted;
    this.inserted = inserted;
    this.skipped = skipped;
  }

  public static RowCounts deleted(long rows) {
    return new RowCounts(0, rows, 0, 0);
  }

  public long deleted() {
    return deleted;
  }

  public long inserted() {
    return inserted;
  }

  public RowCounts plus(RowCounts other) {
    return new RowCounts(
        updated + other.updated,
        deleted + other.deleted,
        inserted + other.inserted,
        skipped + other.skipped);
  }

  /** By the names of the result's columns, in their order. */
  public Map<String, Long> byName() {
    Map<String, Long> counts = new LinkedHashMap<>();
    counts.put("num_affected_rows", updated + deleted + inserted);
    counts.put("num_updated_rows", updated);
    counts.put("num_deleted_rows", deleted);
    counts.put("num_inserted_rows", inserted);
    counts.put("num_skipped_rows", skipped);
    return counts;
  }
}
