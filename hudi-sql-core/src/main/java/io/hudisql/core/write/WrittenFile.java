package io.hudisql.core.write;

import io.hudisql.core.iceberg.ShownGroup;
import io.hudisql.core.snapshot.ColumnRange;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** A task's report of one file. */
public final class WrittenFile implements Serializable {
  private static final long serialVersionUID = 1L;

  private final HoodieWriteStat stat;
  private final Map<String, ColumnRange> ranges;
  private final long bytesCopied;
  private final DeletedKeys keys;
  private final @Nullable ShownGroup shown;

  WrittenFile(
      HoodieWriteStat stat,
      Map<String, ColumnRange> ranges,
      long bytesCopied,
      DeletedKeys keys,
      @Nullable ShownGroup shown) {
    this.shown = shown;
    this.stat = stat;
    this.keys = keys;
    this.ranges = ranges;
    this.bytesCopied = bytesCopied;
  }

  public HoodieWriteStat stat() {
    return stat;
  }

  public String name() {
    return new StoragePath(stat.getPath()).getName();
  }

  public HoodieFileGroupId group() {
    return new HoodieFileGroupId(stat.getPartitionPath(), stat.getFileId());
  }

  public boolean isLog() {
    return stat instanceof HoodieDeltaWriteStat;
  }

  /** The statistics of the indexed columns that the file has values for. */
  public Map<String, ColumnRange> ranges() {
    return ranges;
  }

  /** How Iceberg's readers get what it changes, if the task could tell. */
  public Optional<ShownGroup> shown() {
    return Optional.ofNullable(shown);
  }

  /** Nothing if there are any that the task was not to report, or did not know. */
  public Optional<List<String>> deletedKeys() {
    return keys.ifAllOf(stat);
  }

  public long bytesCopied() {
    return bytesCopied;
  }
}
