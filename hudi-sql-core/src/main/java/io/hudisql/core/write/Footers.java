package io.hudisql.core.write;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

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

  /** Whether its writer has said that those of this type are in the Gregorian one. */
  public static boolean saysGregorian(ParquetMetadata footer, PrimitiveTypeName type) {
    Map<String, String> entries = footer.getFileMetaData().getKeyValueMetaData();
    String version = entries.getOrDefault(SPARK_VERSION, "");
    return type == PrimitiveTypeName.INT96
        ? version.compareTo("3.1") >= 0 && !entries.containsKey("org.apache.spark.legacyINT96")
        : !version.isEmpty() && !hasLegacyCalendar(footer);
  }

  public static long rowCount(ParquetMetadata footer) {
    return footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
  }

  public static boolean hasUniqueKeys(ParquetMetadata footer) {
    return footer.getFileMetaData().getKeyValueMetaData().containsKey(KeyFooter.UNIQUE_KEYS);
  }

  /** Whether the file's bloom filter was carried over from before some of its rows were deleted. */
  public static boolean remembersDeletedKeys(ParquetMetadata footer) {
    return KeyFooter.outlivesKeys(footer.getFileMetaData().getKeyValueMetaData());
  }

  /** The leaves whose values were too many for a dictionary, by their dotted paths. */
  static Set<String> plainColumns(ParquetMetadata footer) {
    return footer.getBlocks().stream()
        .limit(1)
        .flatMap(group -> group.getColumns().stream())
        .filter(chunk -> !chunk.hasDictionaryPage())
        .map(chunk -> chunk.getPath().toDotString())
        .collect(Collectors.toSet());
  }

  public static Optional<CompressionCodecName> codecOf(ParquetMetadata footer) {
    return footer.getBlocks().stream()
        .findFirst()
        .map(group -> group.getColumns().get(0).getCodec());
  }
}
