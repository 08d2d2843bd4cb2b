package io.hudisql.table.definition;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.storage.MetaFolder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/**
 * What Hudi leaves to job settings, and what we add, kept under the table's {@code .hoodie}. Each
 * change is a new numbered file, so that a reader never meets a missing or half-written one.
 */
public final class StoredSettings {
  /** The declared columns, as Spark's JSON: order, NOT NULL, CHAR, small integers and comments. */
  public static final String COLUMNS = "hudi-sql.columns";

  /** A line {@code column=transform} for each hidden partition column. */
  public static final String PARTITIONING = "hudi-sql.partitioning";

  /** Set on tables that we created, whose partition paths spell every value in one way. */
  public static final String CREATED_HERE = "hudi-sql.created";

  /** What we add to a table is in this folder under {@code .hoodie}. */
  public static final String FOLDER = "hudi-sql";

  private static final String FORMAT = "hudi-sql.format";

  /** Format 2 has the keys of format 1, and says that writers must use the commit log. */
  private static final String FORMAT_VERSION = "2";

  /** Format 3 adds the list of {@link Feature}s. Only a table that has one gets it. */
  private static final String WITH_FEATURES = "3";

  private static final Pattern NAME = Pattern.compile("settings-(\\d{10})\\.properties");

  private StoredSettings() {}

  public static Map<String, String> read(HoodieTableMetaClient table) throws IOException {
    long latest = latest(table);
    return parse(
        table,
        latest == 0 ? Optional.empty() : Optional.of(new MetaFolder(table).read(file(latest))));
  }

  public static Map<String, String> parse(HoodieTableMetaClient table, Optional<byte[]> file)
      throws IOException {
    Map<String, String> settings = new TreeMap<>();
    if (file.isPresent()) {
      Properties stored = new Properties();
      stored.load(new ByteArrayInputStream(file.get()));
      stored.stringPropertyNames().forEach(key -> settings.put(key, stored.getProperty(key)));
      String format = settings.remove(FORMAT);
      Optional<String> unknown =
          Arrays.asList("1", FORMAT_VERSION, WITH_FEATURES).contains(format)
              ? Feature.unknownIn(settings)
              : Optional.of("settings format " + format);
      if (unknown.isPresent()) {
        throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
            table.getBasePath(), unknown.get(), "read in this release; upgrade it");
      }
    }
    return settings;
  }

  /** Those of the settings that can be stored; none if the table has them all. */
  public static Map<String, String> newsAmong(
      HoodieTableMetaClient table, Map<String, String> settings) throws IOException {
    Map<String, String> news = new TreeMap<>(settings);
    news.keySet().removeIf(key -> table.getTableConfig().contains(key) || !isStorable(key));
    return read(table).entrySet().containsAll(news.entrySet()) ? Collections.emptyMap() : news;
  }

  /** Stores and returns the changed settings. The caller holds the table's lock. */
  public static Map<String, String> update(
      HoodieTableMetaClient table, Consumer<Map<String, String>> change) throws IOException {
    Map<String, String> stored = read(table);
    change.accept(stored);
    write(table, stored);
    return stored;
  }

  /** Replaces the settings. */
  public static void write(HoodieTableMetaClient table, Map<String, String> settings)
      throws IOException {
    new MetaFolder(table).publish(file(latest(table) + 1), content(settings));
  }

  /** The file that would replace the settings, by its path in the table. */
  public static Map<String, byte[]> nextFile(
      HoodieTableMetaClient table, Map<String, String> settings) throws IOException {
    return fileAfter(latest(table), settings);
  }

  public static Map<String, byte[]> firstFile(Map<String, String> settings) throws IOException {
    return fileAfter(0, settings);
  }

  private static Map<String, byte[]> fileAfter(long number, Map<String, String> settings)
      throws IOException {
    return Collections.singletonMap(
        HoodieTableMetaClient.METAFOLDER_NAME + "/" + file(number + 1), content(settings));
  }

  /** Credentials are left out: all who read the table can read this file. */
  private static byte[] content(Map<String, String> settings) throws IOException {
    Properties stored = new Properties();
    settings.forEach(
        (key, value) -> {
          if (isStorable(key)) {
            stored.setProperty(key, value);
          }
        });
    Set<String> features = Feature.neededBy(settings);
    stored.setProperty(FORMAT, features.isEmpty() ? FORMAT_VERSION : WITH_FEATURES);
    if (!features.isEmpty()) {
      stored.setProperty(Feature.LIST, String.join(",", features));
    }
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    stored.store(content, null);
    return content.toByteArray();
  }

  /**
   * False for credentials, for what hoodie.properties rules, and for what one catalog entry asks.
   */
  public static boolean isStorable(String key) {
    return !isCredential(key)
        && !key.startsWith(Setting.RECORDED_PREFIX)
        && !Arrays.asList(
                TableProperties.VERSION,
                TableProperties.PAYLOAD_CLASS,
                TableProperties.PARTITION_FIELDS,
                Setting.READ_OPTIMIZED.key())
            .contains(key);
  }

  public static boolean isCredential(String key) {
    return key.matches(
        "(?i)hoodie\\..*(password|secret|token|credential|(access|api)\\.key|headers|jdbcurl).*");
  }

  private static long latest(HoodieTableMetaClient table) throws IOException {
    return new MetaFolder(table)
        .list(FOLDER).stream()
            .map(NAME::matcher)
            .filter(Matcher::matches)
            .mapToLong(name -> Long.parseLong(name.group(1)))
            .max()
            .orElse(0);
  }

  private static String file(long number) {
    return String.format(Locale.ROOT, "%s/settings-%010d.properties", FOLDER, number);
  }
}
