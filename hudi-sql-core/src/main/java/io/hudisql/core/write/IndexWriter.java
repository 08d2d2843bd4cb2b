package io.hudisql.core.write;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hudi.common.model.HoodieWriteStat;

/** A new file in one of the record index's file groups. */
public interface IndexWriter extends Closeable {
  /** Keys must come in the order of their bytes. A repeated one fails. */
  void add(String key, KeyPlace place) throws IOException;

  /** For the metadata table's commit. */
  HoodieWriteStat finish() throws IOException;
}
