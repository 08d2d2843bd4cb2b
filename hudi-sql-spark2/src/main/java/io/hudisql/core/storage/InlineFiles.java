package io.hudisql.core.storage;

import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.fs.inline.InLineFileSystem;

/** The file system through which Hudi reads a Parquet block inside a log file. */
public final class InlineFiles {
  private InlineFiles() {}

  public static void useIn(Configuration conf) {
    conf.set("fs." + InLineFileSystem.SCHEME + ".impl", InLineFileSystem.class.getName());
  }
}
