package io.hudisql.table.lock;

import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.protocol.CommitLog;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.snapshot.StoredTable;
import io.hudisql.table.storage.MetaFiles;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** A table's first entry raises its format, which keeps out the releases that know no log. */
final class FormatRaise {
  private final StoredTable<?> handle;
  private final FileSystem files;
  private final CommitLog log;
  private boolean proposed;

  FormatRaise(StoredTable<?> handle, FileSystem files, CommitLog log) {
    this.handle = handle;
    this.files = files;
    this.log = log;
  }

  /** Proposes the raise in place of the first entry of a log. */
  CommitLog.Proposer before(CommitLog.Proposer proposer) {
    return undisturbed -> {
      proposed = log.isEmpty();
      if (!proposed) {
        return proposer.propose(undisturbed);
      }
      HoodieTableMetaClient table = handle.open();
      return new Entry().then(StoredSettings.nextFile(table, StoredSettings.read(table)));
    };
  }

  /** Whether the entry that won was the raise. If so, waits for a writer of those releases. */
  boolean finish() throws IOException {
    if (proposed) {
      Path folder = new Path(handle.location());
      MetaFiles.distrust(folder);
      FormerLock.awaitFree(files, folder);
    }
    return proposed;
  }
}
