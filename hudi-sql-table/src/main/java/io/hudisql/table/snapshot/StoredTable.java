package io.hudisql.table.snapshot;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** A table on storage, as one release of Hudi opens it. */
public interface StoredTable<S extends TableSnapshot> {
  String name();

  String location();

  FileSystem files() throws IOException;

  boolean exists() throws IOException;

  /** The settings of the session and of one write. */
  Map<String, String> userSettings();

  /** A client with the timeline as it is now. */
  HoodieTableMetaClient open();

  S latest();
}
