package io.hudisql.core.service;

import io.hudisql.core.history.Followers;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.setting.Setting;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** Stretches the retention that Hudi's cleaner and archiver follow over what followers need. */
public final class FollowedRetention {
  private static final String BY_COMMITS = "KEEP_LATEST_COMMITS";

  private FollowedRetention() {}

  /**
   * The settings to put over all others; none if the retention keeps enough. The caller holds the
   * table's lock, and took the snapshot under it.
   *
   * @param asked the settings of this one call
   */
  public static Map<String, String> of(Snapshot table, Map<String, String> asked)
      throws IOException {
    Map<String, String> settings = new HashMap<>(table.definition().settings().asMap());
    Retention.putAll(settings, asked);
    Versions versions = new Versions(table);
    String policy = Retention.policy(settings).orElse(BY_COMMITS);
    boolean countsHours = policy.equals("KEEP_LATEST_BY_HOURS");
    long kept =
        countsHours
            ? since(
                table,
                versions.spell(Instant.now().minus(Duration.ofHours(Retention.hours(settings)))))
            : Retention.earlierVersions(settings);
    // This policy removes replaced files at once, however few commits there are.
    boolean countsFiles = policy.equals("KEEP_LATEST_FILE_VERSIONS");
    if (!countsFiles && kept >= table.commits().countInstants()) {
      // Hudi would keep nothing before the first active commit, though it lies within the hours.
      return countsHours
          ? keeping(Math.max(1, kept), table.definition().settings())
          : Collections.emptyMap();
    }

    Predicate<HoodieInstant> stays =
        version ->
            versions.after(version).isEmpty()
                || (!countsFiles && commitsFrom(version, versions) < kept);
    Followers followers = new Followers(versions, Instant.now(), stays);
    followers.forgetThoseThatLeft();
    return followers.versions().values().stream()
        .filter(stays.negate())
        .map(version -> commitsFrom(version, versions))
        .max(Long::compare)
        .map(needed -> keeping(Math.max(needed, kept), table.definition().settings()))
        .orElse(Collections.emptyMap());
  }

  /** That instant, or the earlier one from which on a follower needs every commit. */
  static String reachingBack(Snapshot table, String instant) throws IOException {
    Versions versions = new Versions(table);
    Predicate<HoodieInstant> stays =
        version -> firstFrom(version, versions).compareTo(instant) >= 0;
    return new Followers(versions, Instant.now(), stays)
        .versions().values().stream()
            .map(version -> firstFrom(version, versions))
            .reduce(instant, BinaryOperator.minBy(String::compareTo));
  }

  private static long commitsFrom(HoodieInstant version, Versions versions) {
    return since(versions.latest(), firstFrom(version, versions));
  }

  /** Hudi goes by when commits began, and a later version may have begun earlier. */
  private static String firstFrom(HoodieInstant version, Versions versions) {
    return versions.after(version).stream()
        .map(HoodieInstant::requestedTime)
        .reduce(version.requestedTime(), BinaryOperator.minBy(String::compareTo));
  }

  private static long since(Snapshot table, String instant) {
    return table.commits().findInstantsAfterOrEquals(instant, Integer.MAX_VALUE).countInstants();
  }

  private static Map<String, String> keeping(long commits, Settings settings) {
    long fewest = settings.number(Setting.MIN_ACTIVE_COMMITS);
    long most = settings.number(Setting.MAX_ACTIVE_COMMITS);
    long more = Math.max(0, commits + 1 - fewest);
    Map<String, String> changed = new HashMap<>();
    changed.put(Setting.CLEAN_POLICY.key(), BY_COMMITS);
    changed.put(Setting.COMMITS_RETAINED.key(), Long.toString(commits));
    changed.put(Setting.MIN_ACTIVE_COMMITS.key(), Long.toString(fewest + more));
    changed.put(Setting.MAX_ACTIVE_COMMITS.key(), Long.toString(most + more));
    return changed;
  }
}
