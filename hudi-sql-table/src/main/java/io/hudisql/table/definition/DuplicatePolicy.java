package io.hudisql.table.definition;

import io.hudisql.table.setting.Setting;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What INSERT does with a key that the table, or the statement itself, already has. */
public enum DuplicatePolicy {
  FAIL,
  SKIP,
  REPLACE,
  APPEND;

  /** The ways to name the operation, the strongest first. */
  private static final List<Setting> OPERATIONS =
      Arrays.asList(
          Setting.WRITE_OPERATION,
          Setting.INSERT_OPERATION,
          Setting.INSERT_MODE,
          Setting.BULK_INSERT);

  public static DuplicatePolicy of(Settings settings, boolean upsertsByDefault) {
    String policy = settings.value(Setting.DUPLICATE_POLICY);
    Optional<DuplicatePolicy> operation = ofOperation(settings);
    if (!policy.equals("none")) {
      return policy.equals("drop") ? SKIP : FAIL;
    }
    return settings.flag(Setting.DROP_DUPLICATES)
        ? SKIP
        : operation.orElse(upsertsByDefault ? REPLACE : FAIL);
  }

  static boolean isSetBy(String key) {
    return Stream.concat(
            OPERATIONS.stream(), Stream.of(Setting.DUPLICATE_POLICY, Setting.DROP_DUPLICATES))
        .anyMatch(setting -> setting.key().equals(key));
  }

  private static Optional<DuplicatePolicy> ofOperation(Settings settings) {
    for (Setting setting : OPERATIONS) {
      String named = settings.text(setting).orElse("false");
      if (!named.equals("false")) {
        return Optional.of(
            named.equals("upsert") ? REPLACE : named.equals("strict") ? FAIL : APPEND);
      }
    }
    return Optional.empty();
  }

  /**
   * Readies settings to be laid over others. If they name the operation in one way, they get a
   * blank for each other way, which hides what lies beneath.
   */
  public static Map<String, String> outranking(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    if (OPERATIONS.stream()
        .anyMatch(way -> !all.getOrDefault(way.key(), "").matches("(?i)\\s*(false)?\\s*"))) {
      OPERATIONS.forEach(way -> all.putIfAbsent(way.key(), ""));
    }
    return all;
  }

  static void removeOutranked(Map<String, String> settings) {
    OPERATIONS.forEach(way -> settings.remove(way.key(), ""));
  }

  /** Takes from a table's settings what it may have got while nothing read or checked it. */
  static void removeUnreadable(Map<String, String> table) {
    // The write that created the table may have left this in its entry.
    table.remove(Setting.WRITE_OPERATION.key());
    for (Setting way : Arrays.asList(Setting.INSERT_MODE, Setting.BULK_INSERT)) {
      table.computeIfPresent(way.key(), (key, value) -> way.type().find(value).orElse(null));
    }
  }
}
