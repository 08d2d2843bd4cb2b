package io.hudisql.spark.analysis;

import io.hudisql.table.setting.JobNames;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.ValueType;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The values of {@code hoodie.datasource.write.operation} that a DataFrame's write may give. */
public enum HudiOperation {
  UPSERT,
  INSERT,
  BULK_INSERT,
  INSERT_OVERWRITE,
  INSERT_OVERWRITE_TABLE,
  DELETE,
  DELETE_PARTITION;

  private static final String OPTION = Setting.WRITE_OPERATION.key();

  public static Optional<HudiOperation> among(Map<String, String> options) {
    String[] names = Arrays.stream(values()).map(HudiOperation::toString).toArray(String[]::new);
    return Optional.ofNullable(new CaseInsensitiveStringMap(options).get(OPTION))
        .map(name -> valueOf(ValueType.oneOf(names).read(OPTION, name).toUpperCase(Locale.ROOT)));
  }

  public boolean deletes() {
    return this == DELETE || this == DELETE_PARTITION;
  }

  /** The options less those that shape the statement, which are no settings of its table. */
  public static Map<String, String> settingsAmong(Map<String, String> options) {
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    settings.putAll(options);
    settings.remove(JobNames.COMBINE);
    settings
        .keySet()
        .removeIf(name -> name.matches("(?i)hoodie\\.\\w+\\.index\\.update\\.partition\\.path"));
    among(options)
        .filter(operation -> operation.compareTo(BULK_INSERT) > 0)
        .ifPresent(
            operation -> {
              settings.put(OPTION, INSERT.toString());
              if (operation == DELETE_PARTITION) {
                settings.remove(JobNames.PARTITIONS_TO_DELETE);
              }
            });
    return settings;
  }

  /** Options that mean the same for a table without rows, and are all settings. */
  static Map<String, String> forNewTable(Map<String, String> options) {
    Map<String, String> plain = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    plain.putAll(options);
    Optional<HudiOperation> operation = among(options);
    if (operation.equals(Optional.of(INSERT_OVERWRITE))) {
      plain.put(OPTION, INSERT.toString());
      plain.put(Setting.PARTITION_OVERWRITE_MODE.key(), "DYNAMIC");
    }
    if (operation.filter(given -> !given.deletes()).isPresent()
        && plain.remove(JobNames.COMBINE, "true")) {
      plain.put(OPTION, UPSERT.toString());
    }
    return plain;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
