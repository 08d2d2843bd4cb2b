package io.hudisql.core.iceberg;

import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hudi.common.fs.FSUtils;

/**
 * Names the Parquet files that only Iceberg's readers use: rows that they cannot take from a base
 * file, and positions to delete. A name is {@code fileId_instant_stamp_part.parquet}, and its stamp
 * is a hash of the names of the slice's files.
 */
public final class Sidecars {
  private static final String FOLDER = IcebergFolder.NAME + "/rows";
  private static final Pattern NAME =
      Pattern.compile("(.+)_(\\d+)_(\\p{XDigit}{16})_((?:log|all)-[a-z0-9-]+)\\.parquet");

  private final String prefix;

  private Sidecars(String fileId, String instant, List<String> slice, String kind) {
    prefix = fileId + "_" + instant + "_" + stamp(slice) + "_" + kind;
  }

  /** Those that say what the last of a slice's files, a log, has changed. */
  public static Sidecars ofLastLog(String fileId, List<String> slice) {
    return new Sidecars(fileId, FSUtils.getCommitTime(slice.get(slice.size() - 1)), slice, "log");
  }

  /** A new set, which stands for all logs of the slice at once, or for its base file too. */
  public static Sidecars ofWhole(Slice slice) {
    return new Sidecars(slice.fileId(), "0", namesOf(slice), "all-" + UUID.randomUUID());
  }

  public static List<String> namesOf(Slice slice) {
    return slice.files().stream().map(DataFile::name).collect(Collectors.toList());
  }

  static String stamp(List<String> names) {
    UUID hash = UUID.nameUUIDFromBytes(String.join("/", names).getBytes(StandardCharsets.UTF_8));
    return String.format(Locale.ROOT, "%016x", hash.getLeastSignificantBits());
  }

  public String rows(int number) {
    return prefix + "-rows-" + number + ".parquet";
  }

  public String deletes(int number) {
    return prefix + "-deletes-" + number + ".parquet";
  }

  /** Where a base file or a sidecar of the partition is, from the table's folder. */
  public static String relativePath(String partition, String name) {
    return (isOne(name) ? FOLDER + "/" : "") + (partition.isEmpty() ? "" : partition + "/") + name;
  }

  /** The reverse: the {@link ShownGroup#key} of the file at that path. */
  static String groupOf(String relativePath) {
    String name = relativePath.substring(relativePath.lastIndexOf('/') + 1);
    String folders =
        relativePath.substring(
            isOne(name) ? FOLDER.length() + 1 : 0, relativePath.length() - name.length());
    return ShownGroup.key(
        folders.replaceFirst("/$", ""),
        isOne(name) ? part(name, 1) : name.substring(0, name.indexOf('_')));
  }

  static boolean isOne(String name) {
    return NAME.matcher(name).matches();
  }

  /** Of the write that made it. */
  static String instantOf(String name) {
    return part(name, 2);
  }

  static String stampOf(String name) {
    return part(name, 3);
  }

  static boolean isOfOneLog(String name) {
    return part(name, 4).startsWith("log");
  }

  private static String part(String name, int number) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw new IllegalArgumentException(name + " is no sidecar");
    }
    return parts.group(number);
  }
}
