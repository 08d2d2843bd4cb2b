package io.hudisql.core.fetch;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.storage.SmallObjects;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Hands out a task's slices in order, while the files of the next ones are fetched. */
public final class ReadAhead {
  /** How much of a slice is read. */
  public enum Use {
    VALUES(true, true, true),
    /** As the store has them, whatever this process remembers. */
    STORED_VALUES(true, true, true),
    /** Every byte. */
    COPY(true, true, true),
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
  private final FileLine<SliceFiles> line = new FileLine<>();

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
    if (use == Use.COPY) {
      added.base().ifPresent(base -> base.file().expectWholeRead());
    }
    line.add(added, added.neededFor(use));
    return this;
  }

  public SliceFiles next() throws IOException {
    return line.next();
  }
}
