package io.hudisql.spark2.table;

import io.hudisql.table.definition.Feature;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.hadoop.util.NativeCodeLoader;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.config.HoodiePreCommitValidatorConfig;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Refuses, by name and before any work, what we cannot honour with Hudi 0.11. */
public final class Hudi0Features {
  private static final int VERSION = HoodieTableVersion.current().versionCode();

  private Hudi0Features() {}

  /** Hudi 0.11 would misread a later release's timeline and logs. */
  public static void checkVersion(String table, HoodieTableConfig config) {
    int version =
        Integer.parseInt(config.getProps().getProperty(HoodieTableConfig.VERSION.key(), "0"));
    if (version > VERSION) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          table, "table version " + version, "open with Hudi 0.11");
    }
  }

  /** Whether our reader knows the table's files. Hudi's serves the others. */
  public static boolean isReadable(Hudi0Definition table) {
    return !unreadableFiles(table).isPresent();
  }

  public static void checkReadable(Hudi0Definition table) {
    unreadableFiles(table)
        .ifPresent(
            files -> refuseIf(true, table, files, "write, or read by its path, on Spark 2.4"));
  }

  /** Fails for the features of later lines, whose columns Hudi's reader would show as stored. */
  private static Optional<String> unreadableFiles(Hudi0Definition table) {
    Feature.listedIn(table.settings().asMap())
        .forEach(name -> refuseIf(true, table, name, "open on Spark 2.4"));
    HoodieTableConfig config = table.config();
    Map<String, Boolean> features = new LinkedHashMap<>();
    features.put(
        config.getBaseFileFormat() + " base files",
        config.getBaseFileFormat() != HoodieFileFormat.PARQUET);
    features.put("bootstrapped files", config.getBootstrapBasePath().isPresent());
    features.put("files without meta fields", !table.hasMetaFields());
    features.put("files without the partition columns", config.shouldDropPartitionColumns());
    features.put("a changelog", table.settings().flag(Settings.CHANGELOG, false));
    features.put("schema on read", table.hasSchemaHistory());
    return features.entrySet().stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .findFirst();
  }

  public static void checkWritable(Hudi0Definition table) {
    checkReadable(table);
    Settings settings = table.settings();
    String write = "write on Spark 2.4";
    refuseIf(
        table.version() < VERSION,
        table,
        "table version " + table.version(),
        "write. One write by Hudi 0.11 upgrades it");
    refuseIf(
        !table.keyed() && !table.createdHere(),
        table,
        "a record key that it does not declare",
        write);
    refuseIf(
        settings.indexType().matches("HBASE|FLINK_STATE"),
        table,
        "the " + settings.indexType() + " index",
        write);
    refuseIf(
        settings.text(HoodiePreCommitValidatorConfig.VALIDATOR_CLASS_NAMES.key()).isPresent(),
        table,
        "pre-commit validators",
        "run. Use a CHECK constraint");
    refuseIf(
        settings
                .codec()
                .filter(
                    codec ->
                        codec == CompressionCodecName.ZSTD || codec == CompressionCodecName.LZ4)
                .isPresent()
            && !NativeCodeLoader.isNativeCodeLoaded(),
        table,
        "the codec " + settings.text(Settings.CODEC).orElse(""),
        "write on Spark 2.4 without Hadoop's native library");
    for (Schema.Field field : table.schema().getFields()) {
      refuseIf(
          !isSparksOwn(field.schema()),
          table,
          "the Avro type " + field.schema() + " for " + field.name(),
          write);
      // Hudi 0.11 spells such a key as the buffer's position and length.
      refuseIf(
          table.keyFields().contains(field.name())
              && field.schema().toString().contains("\"bytes\""),
          table,
          "the binary key " + field.name(),
          write);
    }
  }

  /** Whether Spark's Parquet writer stores the type as Avro's does. */
  private static boolean isSparksOwn(Schema type) {
    String logical = type.getLogicalType() == null ? "" : type.getLogicalType().getName();
    switch (type.getType()) {
      case RECORD:
        return type.getFields().stream().allMatch(field -> isSparksOwn(field.schema()));
      case UNION:
        return type.getTypes().stream()
                    .filter(branch -> branch.getType() != Schema.Type.NULL)
                    .count()
                == 1
            && type.getTypes().stream().allMatch(Hudi0Features::isSparksOwn);
      case ARRAY:
        return isSparksOwn(type.getElementType());
      case MAP:
        return isSparksOwn(type.getValueType());
      case ENUM:
        return false;
      case FIXED:
        return logical.equals("decimal");
      default:
        return logical.matches("|date|timestamp-micros");
    }
  }

  private static void refuseIf(
      boolean present, Hudi0Definition table, String feature, String verb) {
    if (present) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(table.name(), feature, verb);
    }
  }
}
