package io.hudisql.table.snapshot;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieLogFile;
import org.jspecify.annotations.Nullable;

/** The files that hold one file group's rows: a base file, and the logs laid over it in order. */
public final class Slice implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String partition;
  private final String fileId;
  private final String baseInstant;
  private final @Nullable DataFile base;
  private final List<DataFile> logs;
  private boolean unmerged;

  public Slice(
      String partition,
      String fileId,
      String baseInstant,
      @Nullable DataFile base,
      List<DataFile> logs) {
    this.partition = partition;
    this.fileId = fileId;
    this.baseInstant = baseInstant;
    this.base = base;
    this.logs = logs;
  }

  public static Slice of(FileSlice slice) {
    return new Slice(
        slice.getPartitionPath(),
        slice.getFileId(),
        slice.getBaseFile().map(HoodieBaseFile::getCommitTime).orElse(slice.getBaseInstantTime()),
        slice
            .getBaseFile()
            .map(file -> new DataFile(file.getFileName(), file.getFileSize()))
            .orElse(null),
        slice
            .getLogFiles()
            .filter(log -> !log.getFileName().endsWith(".cdc"))
            .sorted(HoodieLogFile.getLogFileComparator())
            .map(log -> new DataFile(log.getFileName(), log.getFileSize()))
            .collect(Collectors.toList()));
  }

  public Slice withLogs(List<DataFile> newLogs) {
    return new Slice(partition, fileId, baseInstant, base, newLogs);
  }

  /** The logs alone, read so that each record is a row and none replaces or deletes another. */
  public Slice unmergedLogs() {
    Slice records = new Slice(partition, fileId, baseInstant, null, logs);
    records.unmerged = true;
    return records;
  }

  public boolean isUnmerged() {
    return unmerged;
  }

  public String partition() {
    return partition;
  }

  public String fileId() {
    return fileId;
  }

  public HoodieFileGroupId group() {
    return new HoodieFileGroupId(partition, fileId);
  }

  public String baseInstant() {
    return baseInstant;
  }

  public Optional<DataFile> base() {
    return Optional.ofNullable(base);
  }

  public List<DataFile> logs() {
    return logs;
  }

  public List<DataFile> files() {
    List<DataFile> files = new ArrayList<>(logs);
    base().ifPresent(file -> files.add(0, file));
    return files;
  }

  public long bytes() {
    long bytes = base == null ? 0 : base.bytes();
    for (DataFile log : logs) {
      bytes += log.bytes();
    }
    return bytes;
  }
}
