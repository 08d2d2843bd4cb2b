package io.hudisql.core.fetch;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.storage.SmallObjects;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Hands out a task's slices in order, while the files of the next ones are fetched. */
public final class ReadAhead {
  private static final long MOST_BYTES = 32 << 20;
  private static final int MOST_FILES = 32;

  /** A query with a LIMIT may need no more than its first file. */
  private static final int FIRST_FILES = 4;

  /** How much of a slice is read. */
  public enum Use {
    VALUES(true, true, true),
    /** As the store has them, whatever this process remembers. */
    STORED_VALUES(true, true, true),
    ROW_COUNT(false, true, true),
    BASE_FOOTER(false, true, false),
    LOGS(false, false, true),
    NOTHING(false, false, false);

    final boolean baseValues;
    final boolean baseFooter;
    final boolean logs;

    Use(boolean baseValues, boolean baseFooter, boolean logs) {
      this.baseValues = baseValues;
      this.baseFooter = baseFooter;
      this.logs = logs;
    }
  }

  private final TableDefinition table;
  private final Configuration conf;
  private final FileSystem files;
  private final Deque<SliceFiles> slices = new ArrayDeque<>();
  private final Deque<List<StoredFile>> needed = new ArrayDeque<>();
  private int fileLimit = FIRST_FILES;

  public ReadAhead(TableDefinition table, Configuration conf) throws IOException {
    this.table = table;
    this.conf = conf;
    files = new Path(table.location()).getFileSystem(conf);
  }

  /** Puts a slice at the end of the line. */
  public ReadAhead add(Slice slice, Use use) {
    if (use == Use.STORED_VALUES) {
      Path folder = Storage.hadoopPath(table.folder(slice.partition()));
      slice
          .files()
          .forEach(file -> SmallObjects.forget(new Path(folder, file.name()), file.bytes()));
    }
    SliceFiles added = new SliceFiles(table, slice, files, conf);
    slices.add(added);
    needed.add(added.neededFor(use));
    return this;
  }

  public SliceFiles next() throws IOException {
    long bytes = 0;
    int count = 0;
    for (Iterator<List<StoredFile>> each = needed.iterator();
        each.hasNext() && count < fileLimit && bytes < MOST_BYTES; ) {
      List<StoredFile> ofSlice = each.next();
      for (StoredFile file : ofSlice) {
        bytes += file.bytesAhead();
        if (bytes <= MOST_BYTES || count == 0) {
          file.fetchAhead();
        }
      }
      count += Math.max(1, ofSlice.size());
    }
    fileLimit = Math.min(MOST_FILES, 2 * fileLimit);
    needed.remove();
    return slices.remove();
  }
}
