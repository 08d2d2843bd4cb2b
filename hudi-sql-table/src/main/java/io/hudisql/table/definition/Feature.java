package io.hudisql.table.definition;

import io.hudisql.table.setting.Setting;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a table may use that a release which does not know it would write wrongly. The stored
 * settings list each one that the table has ever used, since RESTORE can bring it back, and a
 * release refuses a table whose list has a name that it lacks.
 */
public enum Feature {
  GENERATED_COLUMNS("generated-columns", settings -> columnsHave(settings, Feature.FORMULA)),
  IDENTITY_COLUMNS("identity-columns", settings -> columnsHave(settings, Feature.IDENTITY)),
  STORED_NAMES("stored-names", Feature::hasNameThatAvroLacks),
  MAPS_AS_LISTS(
      "maps-as-lists",
      settings -> columnsOf(settings).matches("(?s).*\"keyType\":(?!\"string\").*")),
  MATERIALIZED_VIEW("materialized-view", settings -> settings.containsKey(Declarations.VIEW)),
  PARTITION_TRANSFORMS(
      "partition-transforms", settings -> settings.containsKey("hudi-sql.partitioning")),
  /** It leaves the list once the table's Iceberg metadata has been removed. */
  ICEBERG("iceberg", settings -> "true".equalsIgnoreCase(settings.get(Setting.ICEBERG.key())));

  /** In a declared column's metadata, the SQL that generates it. */
  public static final String FORMULA = "hudi-sql.generated";

  /** In a declared column's metadata, how its identity counts. */
  public static final String IDENTITY = "hudi-sql.identity";

  /** The setting that holds the list. */
  static final String LIST = "hudi-sql.features";

  private final String storedName;

  @SuppressWarnings("ImmutableEnumChecker") // The tests have no state.
  private final Predicate<Map<String, String>> isUsed;

  Feature(String storedName, Predicate<Map<String, String>> isUsed) {
    this.storedName = storedName;
    this.isUsed = isUsed;
  }

  /** Inside a name or a comment, JSON would have escaped the quotes. */
  private static boolean columnsHave(Map<String, String> settings, String key) {
    return columnsOf(settings).contains('"' + key + "\":");
  }

  private static boolean hasNameThatAvroLacks(Map<String, String> settings) {
    Matcher name = Pattern.compile("\\{\"name\":\"([^\"]*)").matcher(columnsOf(settings));
    while (name.find()) {
      if (!AvroNames.isValid(name.group(1))) {
        return true;
      }
    }
    return false;
  }

  private static String columnsOf(Map<String, String> settings) {
    return settings.getOrDefault(StoredSettings.COLUMNS, "");
  }

  public boolean isListedIn(Settings settings) {
    return listedIn(settings.asMap()).contains(storedName);
  }

  public void removeFrom(Map<String, String> stored) {
    Set<String> names = listedIn(stored);
    names.remove(storedName);
    stored.compute(LIST, (key, earlier) -> names.isEmpty() ? null : String.join(",", names));
  }

  public static Set<String> listedIn(Map<String, String> settings) {
    return new TreeSet<>(TableProperties.columnList(settings.getOrDefault(LIST, "")));
  }

  /** The list to store with these settings. */
  public static Set<String> neededBy(Map<String, String> settings) {
    Set<String> names = listedIn(settings);
    Arrays.stream(values())
        .filter(feature -> feature.isUsed.test(settings))
        .forEach(feature -> names.add(feature.storedName));
    return names;
  }

  static Optional<String> unknownIn(Map<String, String> settings) {
    Set<String> names = listedIn(settings);
    Arrays.stream(values()).forEach(feature -> names.remove(feature.storedName));
    return names.stream().findFirst();
  }
}
