package io.hudisql.core.fetch;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The files of a slice, ready to be read. */
public final class SliceFiles {
  /** Beyond this many bytes of a slice's files, even small ones are read by ranges. */
  private static final long MOST_BYTES_IN_MEMORY = 32 << 20;

  private final Slice slice;
  private final @Nullable StoredParquet base;
  private final List<StoredFile> logs;

  public SliceFiles(TableDefinition table, Slice slice, FileSystem files, Configuration conf) {
    this.slice = slice;
    Path folder = Storage.hadoopPath(table.folder(slice.partition()));
    List<StoredFile> all = new ArrayList<>();
    long bytes = 0;
    for (DataFile file : slice.files()) {
      bytes += Math.min(file.bytes(), StoredFile.SMALL_OBJECT_BYTES);
      all.add(
          new StoredFile(
              files, new Path(folder, file.name()), file.bytes(), bytes <= MOST_BYTES_IN_MEMORY));
    }
    base = slice.base().isPresent() ? new StoredParquet(all.remove(0), conf) : null;
    logs = all;
  }

  private SliceFiles(Slice slice, @Nullable StoredParquet base, List<StoredFile> logs) {
    this.slice = slice;
    this.base = base;
    this.logs = logs;
  }

  public SliceFiles withoutLogs() {
    return new SliceFiles(slice.withLogs(Collections.emptyList()), base, Collections.emptyList());
  }

  public Slice slice() {
    return slice;
  }

  public Optional<StoredParquet> base() {
    return Optional.ofNullable(base);
  }

  public List<StoredFile> logs() {
    return logs;
  }

  /** The base file, or else the first log. */
  public StoredFile first() {
    return base == null ? logs.get(0) : base.file();
  }

  /** The files that must be fetched for this use. */
  List<StoredFile> neededFor(ReadAhead.Use use) {
    List<StoredFile> needed = new ArrayList<>();
    if (base != null && (use.baseValues || (use.baseFooter && !base.hasFooterAtHand()))) {
      needed.add(base.file());
    }
    if (use.logs) {
      needed.addAll(logs);
    }
    return needed;
  }
}
