package io.hudisql.core.write;

import io.hudisql.core.snapshot.Slice;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.HoodieLogFormatWriter;
import org.apache.hudi.common.table.log.LogFileCreationCallback;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** One new file in Hudi's log format. */
public final class LogFile implements Closeable {
  private final HoodieLogFormat.Writer writer;
  private final StoragePath path;
  private boolean closed;

  public LogFile(HoodieStorage storage, StoragePath path) {
    this.path = path;
    this.writer =
        new HoodieLogFormatWriter(
            storage,
            new HoodieLogFile(path, 0),
            null,
            null,
            Long.MAX_VALUE,
            "",
            new LogFileCreationCallback() {});
  }

  /** Marks and opens the file that follows the slice's logs. */
  static LogFile next(TaskFiles files, Slice slice, String suffix) throws IOException {
    String instant = files.context().logInstant(slice);
    int version =
        1
            + slice.logs().stream()
                .map(log -> new HoodieLogFile(log.name()))
                .filter(log -> log.getDeltaCommitTime().equals(instant))
                .mapToInt(HoodieLogFile::getLogVersion)
                .max()
                .orElse(0);
    String name =
        FSUtils.makeLogFileName(slice.fileId(), suffix, instant, version, files.logToken());
    IOType type = files.context().table().version() >= 8 ? IOType.CREATE : IOType.APPEND;
    return new LogFile(files.storage(), files.announce(slice.partition(), name, type));
  }

  public StoragePath path() {
    return path;
  }

  public void append(HoodieLogBlock block) throws IOException {
    try {
      if (!writer.appendBlock(block).logFile().getPath().equals(path)) {
        throw new IOException("Another writer has created " + path);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while writing " + path);
    }
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      writer.close();
    }
  }
}
