package io.hudisql.core.timeline;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;
import org.apache.hudi.common.model.HoodiePartitionMetadata;

/** The file that marks a folder as a partition, and names the commit that made it. */
public final class PartitionFile {
  private PartitionFile() {}

  /** Its content by its path in the table. */
  public static Map<String, byte[]> of(String partition, String instant) {
    int depth = partition.isEmpty() ? 0 : partition.split("/", -1).length;
    return Collections.singletonMap(
        (partition.isEmpty() ? "" : partition + "/")
            + HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX,
        ("commitTime=" + instant + "\npartitionDepth=" + depth + "\n")
            .getBytes(StandardCharsets.ISO_8859_1));
  }
}
