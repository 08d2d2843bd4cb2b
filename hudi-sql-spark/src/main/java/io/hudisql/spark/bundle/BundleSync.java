package io.hudisql.spark.bundle;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.sync.common.util.SyncUtilHelpers;

/** The bundle's tools that tell a catalog of a table. Any release of it will do. */
public final class BundleSync {
  private BundleSync() {}

  public static void run(String tool, String path, Map<String, String> settings, Configuration conf)
      throws IOException {
    TypedProperties properties = new TypedProperties();
    settings.forEach(properties::setProperty);
    SyncUtilHelpers.runHoodieMetaSync(
        tool, properties, conf, new Path(path).getFileSystem(conf), path, "PARQUET");
  }
}
