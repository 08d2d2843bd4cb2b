package io.hudisql.core.log;

import io.hudisql.core.fetch.StoredFile;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hudi.io.SeekableDataInputStream;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StorageSchemes;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;

/** Lets Hudi's log reader, and the blocks that it makes, read one stored file. */
final class LogStorage extends HoodieHadoopStorage {
  private final StoredFile log;

  LogStorage(StoredFile log) {
    super(log.files());
    this.log = log;
  }

  StoredFile log() {
    return log;
  }

  /** For a store whose files appear whole, Hudi would not check how a block is framed. */
  @Override
  public String getScheme() {
    return StorageSchemes.FILE.getScheme();
  }

  @Override
  public SeekableDataInputStream openSeekable(StoragePath path, int bufferSize, boolean wrap) {
    return openLog();
  }

  SeekableDataInputStream openLog() {
    FSDataInputStream stream = log.open();
    return new SeekableDataInputStream(stream) {
      @Override
      public long getPos() throws IOException {
        return stream.getPos();
      }

      @Override
      public void seek(long position) throws IOException {
        stream.seek(position);
      }
    };
  }
}
