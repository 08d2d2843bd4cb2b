package io.hudisql.table.definition;

import io.hudisql.table.error.ErrorClass;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/**
 * The links between a table and the one that took its place, which lies in a folder beside it. A
 * link is its format's number and then its parts, joined by slashes.
 */
public final class Succession {
  /** A declaration, so the commit that makes it stops every writer: the next folder, and when. */
  public static final String REPLACED_BY = "hudi-sql.replaced.by";

  /** The folder of the table that this one replaced. */
  public static final String REPLACES = "hudi-sql.replaces";

  /** The folders in which a successor has been begun. */
  public static final String DRAFTS = "hudi-sql.drafts";

  /** The operation of a replaced table's last commits, which are no versions. */
  public static final String GIVE_WAY = "GIVE WAY";

  private static final String FORMAT = "1";
  private static final String UNIQUE_END = "-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}$";

  private Succession() {}

  /** A new folder beside this one. No table's name has a dash, so no other table is given it. */
  public static String folderBeside(String location) {
    return stem(location) + "-" + UUID.randomUUID();
  }

  /** Whether {@link #folderBeside} chose the folder. */
  public static boolean isChosen(String location) {
    return !stem(location).equals(location);
  }

  private static String stem(String location) {
    return location.replaceFirst(UNIQUE_END, "");
  }

  public static String linkTo(String location) {
    return FORMAT + "/" + folderName(location);
  }

  public static String linkTo(String successor, Instant now) {
    return linkTo(successor) + "/" + now.toEpochMilli();
  }

  public static void addDraft(Map<String, String> stored, String location) {
    stored.put(DRAFTS, stored.getOrDefault(DRAFTS, FORMAT) + "/" + folderName(location));
  }

  public static void removeDraft(Map<String, String> stored, String location) {
    List<String> parts =
        new ArrayList<>(Arrays.asList(stored.getOrDefault(DRAFTS, FORMAT).split("/", -1)));
    parts.remove(folderName(location));
    stored.compute(DRAFTS, (key, earlier) -> parts.size() > 1 ? String.join("/", parts) : null);
  }

  public static Optional<String> successorOf(Definition table) {
    return parts(table, REPLACED_BY).stream().findFirst().map(name -> beside(table, name));
  }

  /** When a table that has a successor gave way to it. */
  public static Instant replacedAt(Definition table) {
    return Instant.ofEpochMilli(Long.parseLong(parts(table, REPLACED_BY).get(1)));
  }

  /** Only a folder whose successor is this table holds its past: a copy has this link too. */
  public static Optional<String> predecessorOf(Definition table) {
    return parts(table, REPLACES).stream().findFirst().map(name -> beside(table, name));
  }

  public static List<String> draftsOf(Definition table) {
    return parts(table, DRAFTS).stream()
        .map(name -> beside(table, name))
        .collect(Collectors.toList());
  }

  /** Whether that location, which may be gone by now, can be one that the table had earlier. */
  public static boolean mayHaveBeenAt(Definition table, String location) {
    return predecessorOf(table).isPresent()
        && stem(location).endsWith(stem(new Path(table.location()).toUri().getPath()));
  }

  /** Fails if another table has taken this one's place. */
  public static void checkCurrent(Definition table) {
    successorOf(table)
        .ifPresent(
            successor -> {
              throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
                  table.name(),
                  "the table at "
                      + table.location()
                      + " was replaced by the one at "
                      + successor
                      + ", to which its name in the catalog now leads");
            });
  }

  private static List<String> parts(Definition table, String key) {
    String link = table.settings().asMap().get(key);
    if (link == null) {
      return Collections.emptyList();
    }
    List<String> parts = Arrays.asList(link.split("/", -1));
    if (!parts.get(0).equals(FORMAT) || parts.stream().anyMatch(part -> part.matches("\\.{0,2}"))) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          table.name(), key + " = '" + link + "'", "read in this release; upgrade it");
    }
    return parts.subList(1, parts.size());
  }

  private static String folderName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  private static String beside(Definition table, String name) {
    return table.location().substring(0, table.location().lastIndexOf('/') + 1) + name;
  }
}
