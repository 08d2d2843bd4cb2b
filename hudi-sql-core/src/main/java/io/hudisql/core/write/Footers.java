package io.hudisql.core.write;

import io.hudisql.core.table.TableDefinition;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** What a Parquet footer says about how its file may be treated. */
public final class Footers {
  private static final String SPARK_VERSION = "org.apache.spark.version";

  private Footers() {}

  /** Without this entry Spark's reader refuses dates before 1582, not knowing their calendar. */
  static Map<String, String> gregorianCalendar() {
    return new HashMap<>(Collections.singletonMap(SPARK_VERSION, "3.5.0"));
  }

  /** Whether the file's old dates are in the hybrid Julian calendar of Spark 2. */
  public static boolean hasLegacyCalendar(ParquetMetadata footer) {
    Map<String, String> entries = footer.getFileMetaData().getKeyValueMetaData();
    return entries.containsKey("org.apache.spark.legacyDateTime")
        || entries.getOrDefault(SPARK_VERSION, "3").compareTo("3") < 0;
  }

  public static boolean hasUniqueKeys(ParquetMetadata footer) {
    return footer.getFileMetaData().getKeyValueMetaData().containsKey(KeyFooter.UNIQUE_KEYS);
  }

  /** The codec for a file that follows {@code earlier}: the table's, or else the one in use. */
  static CompressionCodecName codec(TableDefinition table, @Nullable ParquetMetadata earlier) {
    return table
        .settings()
        .codec()
        .orElseGet(
            () ->
                earlier == null || earlier.getBlocks().isEmpty()
                    ? CompressionCodecName.GZIP
                    : earlier.getBlocks().get(0).getColumns().get(0).getCodec());
  }
}
