package io.hudisql.core.storage;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.hadoop.fs.inline.HadoopInLineFSUtils;
import org.apache.hudi.hadoop.fs.inline.InLineFileSystem;
import org.apache.hudi.hadoop.fs.inline.InLineFsDataInputStream;
import org.apache.hudi.storage.StoragePath;

/**
 * Opens a block of a log as a file. Hudi 1.2.0's class never closes the log, which on S3 costs a
 * pooled connection for each block, until none is left and every request times out.
 */
public final class InlineFiles extends InLineFileSystem {
  public static void useIn(Configuration conf) {
    conf.set("fs." + SCHEME + ".impl", InlineFiles.class.getName());
    conf.setBoolean("fs." + SCHEME + ".impl.disable.cache", true);
    conf.setClassLoader(InlineFiles.class.getClassLoader());
  }

  @Override
  public FSDataInputStream open(Path block, int bufferSize) throws IOException {
    Path log = HadoopInLineFSUtils.getOuterFilePathFromInlinePath(block);
    StoragePath place = new StoragePath(block.toUri());
    FSDataInputStream whole = log.getFileSystem(getConf()).open(log, bufferSize);
    return new InLineFsDataInputStream(
        HadoopInLineFSUtils.startOffset(place), whole, HadoopInLineFSUtils.length(place)) {
      @Override
      public void close() throws IOException {
        whole.close();
      }
    };
  }
}
