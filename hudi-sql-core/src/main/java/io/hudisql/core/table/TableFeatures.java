package io.hudisql.core.table;

import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.config.HoodiePreCommitValidatorConfig;

/** Refuses, by name and before any work, the features of a table that we cannot honour. */
public final class TableFeatures {
  private static final Pattern VARIANT = Pattern.compile("\"logicalType\"\\s*:\\s*\"variant\"");

  private TableFeatures() {}

  public static boolean hasVariants(TableDefinition table) {
    return VARIANT.matcher(table.schemaJson()).find();
  }

  /** Whether our reader knows the table's files. Hudi's serves the latest rows of the others. */
  public static boolean isReadable(TableDefinition table) {
    return !unreadableFiles(table).isPresent();
  }

  /** Takes {@code hoodie.properties} as stored, since Hudi cannot open such a table. */
  public static void checkKnownVersion(String name, byte[] stored) throws IOException {
    Properties properties = new Properties();
    properties.load(new ByteArrayInputStream(stored));
    String version = properties.getProperty(HoodieTableConfig.VERSION.key(), "0").trim();
    if (Stream.of(HoodieTableVersion.values())
        .noneMatch(known -> Integer.toString(known.versionCode()).equals(version))) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          name,
          "table version " + version,
          "read or write. The newest that it knows is "
              + HoodieTableVersion.current().versionCode());
    }
  }

  public static void checkReadable(TableDefinition table) {
    checkReadable(table, "write, or read at an earlier version");
  }

  public static void checkReadable(TableDefinition table, String verb) {
    unreadableFiles(table).ifPresent(files -> refuseIf(true, table, files, verb));
  }

  private static Optional<String> unreadableFiles(TableDefinition table) {
    HoodieTableConfig config = table.config();

    if (config.isMultipleBaseFileFormatsEnabled()) {
      return Optional.of("several base file formats");
    }
    if (config.getBaseFileFormat() != HoodieFileFormat.PARQUET) {
      return Optional.of(config.getBaseFileFormat() + " base files");
    }
    return config.getBootstrapBasePath().isPresent()
        ? Optional.of("bootstrapped files")
        : Optional.empty();
  }

  public static void checkWritable(TableDefinition table) {
    checkReadable(table);
    Settings settings = table.settings();
    refuseIf(
        hasVariants(table) && table.schemaJson().contains("\"typed_value\""),
        table,
        "a shredded VARIANT column",
        "write");
    refuseIf(
        table.config().isCDCEnabled() && !table.hasMetaFields(),
        table,
        "change data capture without meta fields",
        "write");
    refuseIf(
        table.version() < 5,
        table,
        "table version " + table.version(),
        "write. Upgrade it first, by writing to it once with Hudi 0.15");
    refuseIf(
        table.version() == 5,
        table,
        "table version " + table.version(),
        "write. Upgrade it first: CALL upgrade_table(table => '"
            + table.name()
            + "', to_version => 'SIX')");
    refuseIf(table.version() == 7, table, "table version 7, of Hudi's 1.0 betas", "write");
    refuseIf(
        settings.bucketIndex()
            && settings
                .text(Setting.BUCKET_ENGINE.key())
                .filter(engine -> !engine.equalsIgnoreCase("SIMPLE"))
                .isPresent(),
        table,
        "a consistent-hashing bucket index",
        "write");
    refuseIf(
        settings.indexType().equals("FLINK_STATE"),
        table,
        "Flink's state index",
        "write while that job's state lives. Stop the job, set hoodie.index.type=GLOBAL_SIMPLE, and restart it with index.bootstrap.enabled");
    refuseIf(
        settings
            .text(Setting.CONCURRENCY_MODE)
            .filter(mode -> mode.toUpperCase(Locale.ROOT).startsWith("NON_BLOCKING"))
            .isPresent(),
        table,
        "non-blocking concurrency control",
        "write");
    refuseIf(
        settings.text(HoodiePreCommitValidatorConfig.VALIDATOR_CLASS_NAMES.key()).isPresent(),
        table,
        "pre-commit validators",
        "run. Use a CHECK constraint");
    refuseIf(
        !settings
            .text(HoodieTableConfig.TABLE_FORMAT.key())
            .orElse("native")
            .equalsIgnoreCase("native"),
        table,
        "a pluggable table format",
        "write");
  }

  private static void refuseIf(
      boolean present, TableDefinition table, String feature, String verb) {
    if (present) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(table.name(), feature, verb);
    }
  }
}
