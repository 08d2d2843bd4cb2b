package io.hudisql.table.definition;

import io.hudisql.table.setting.Setting;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** How long a table keeps old versions. Until that is declared, nothing of it is cleaned. */
public final class Retention {
  /** The policy and the amounts. */
  static final List<Setting> SETTINGS =
      Collections.unmodifiableList(
          Arrays.asList(
              Setting.CLEAN_POLICY,
              Setting.COMMITS_RETAINED,
              Setting.FILE_VERSIONS_RETAINED,
              Setting.HOURS_RETAINED));

  public static final String VERSIONS_RETAINED = Setting.FILE_VERSIONS_RETAINED.key();

  public static final List<String> KEYS =
      Collections.unmodifiableList(
          SETTINGS.stream().map(Setting::key).collect(Collectors.toList()));

  private static final long COMMITS_PER_ROUND = 10;

  private Retention() {}

  /** Whether the commit after so many is one of the few that are followed by upkeep. */
  public static boolean isUpkeepDue(Settings settings, int earlierCommits) {
    long retained = settings.number(Settings.COMMITS_RETAINED, COMMITS_PER_ROUND, 1);
    return (earlierCommits + 1) % Math.min(COMMITS_PER_ROUND, retained) == 0;
  }

  public static boolean cleansByItself(Settings settings) {
    return isDeclared(settings.asMap()) && settings.flag(Setting.AUTO_CLEAN);
  }

  public static boolean archivesByItself(Settings settings) {
    return isDeclared(settings.asMap()) && settings.flag(Setting.AUTO_ARCHIVE);
  }

  /** The key of an amount among {@code asked} that does not count under {@code policy}. */
  public static Optional<String> ignoredAmount(Map<String, String> asked, String policy) {
    return KEYS.stream()
        .filter(key -> !key.equals(Settings.CLEAN_POLICY) && value(asked, key).isPresent())
        .filter(key -> !policy(Collections.singletonMap(key, "1")).equals(Optional.of(policy)))
        .findFirst();
  }

  /**
   * The keys that must go when these settings are given, since they could outrank the new amount.
   */
  public static List<String> supersededBy(Map<String, String> asked) {
    return isDeclared(asked) && !asked.containsKey(Settings.CLEAN_POLICY)
        ? KEYS.stream().filter(key -> !asked.containsKey(key)).collect(Collectors.toList())
        : Collections.emptyList();
  }

  /** Adds settings to a table's, whose retention gives way to theirs. */
  public static void putAll(Map<String, String> stored, Map<String, String> asked) {
    stored.keySet().removeAll(supersededBy(asked));
    stored.putAll(asked);
  }

  public static boolean isDeclared(Map<String, String> settings) {
    return policy(settings).isPresent();
  }

  /** Hudi's cleaning policy: the one named, or else the one that the given amount implies. */
  public static Optional<String> policy(Map<String, String> settings) {
    Optional<String> named = value(settings, Settings.CLEAN_POLICY);
    if (named.isPresent()) {
      return named.map(policy -> policy.toUpperCase(Locale.ROOT));
    }
    if (value(settings, Settings.COMMITS_RETAINED).isPresent()) {
      return Optional.of("KEEP_LATEST_COMMITS");
    }
    if (value(settings, VERSIONS_RETAINED).isPresent()) {
      return Optional.of("KEEP_LATEST_FILE_VERSIONS");
    }
    return value(settings, Settings.HOURS_RETAINED).map(hours -> "KEEP_LATEST_BY_HOURS");
  }

  public static long hours(Map<String, String> settings) {
    return value(settings, Settings.HOURS_RETAINED).map(Long::valueOf).orElse(24L);
  }

  /** How many versions before the latest a policy that counts commits or files keeps readable. */
  public static long earlierVersions(Map<String, String> settings) {
    return policy(settings).equals(Optional.of("KEEP_LATEST_COMMITS"))
        ? value(settings, Settings.COMMITS_RETAINED).map(Long::valueOf).orElse(10L)
        : Math.max(0, value(settings, VERSIONS_RETAINED).map(Long::valueOf).orElse(3L) - 1);
  }

  /** Hudi 0.x spelled these keys with "cleaner", and 1.x still accepts that. */
  private static Optional<String> value(Map<String, String> settings, String key) {
    return Setting.find(key).get().names().stream()
        .map(settings::get)
        .filter(Objects::nonNull)
        .findFirst();
  }
}
