package io.hudisql.table.keys;

import io.hudisql.table.definition.Definition;
import io.hudisql.table.error.ErrorClass;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.jspecify.annotations.Nullable;

/** Spells partition values as a path under a table's encoding, and reads them back. */
public final class PartitionPaths implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String NULL_VALUE = PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH;
  private static final int LONGEST_FOLDER_NAME = 255;

  private final String table;
  private final List<String> fields;
  private final boolean hiveStyle;
  private final boolean urlEncoded;
  private final boolean slashedDates;
  private final boolean globalKeys;
  private final Set<String> hidden;

  public PartitionPaths(Definition definition) {
    table = definition.name();
    fields = definition.partitionFields();
    hiveStyle = Boolean.parseBoolean(definition.config().getHiveStylePartitioningEnable());
    urlEncoded = Boolean.parseBoolean(definition.config().getUrlEncodePartitioning());
    slashedDates = fields.size() == 1 && definition.slashesDates();
    globalKeys = definition.settings().globalIndex();
    hidden = new HashSet<>(definition.hiddenPartitions().keySet());
  }

  /** The path for these values; fails if it would not give them back, or would leave the table. */
  public String encode(List<@Nullable String> values) {
    StringJoiner path = new StringJoiner("/");
    for (int i = 0; i < fields.size(); i++) {
      path.add(folder(fields.get(i), values.get(i)));
    }
    return path.toString();
  }

  private String folder(String field, @Nullable String value) {
    String prefix = hiveStyle ? field + "=" : "";
    if (value == null || value.isEmpty()) {
      return prefix + NULL_VALUE;
    }
    String spelled = urlEncoded ? PartitionPathEncodeUtils.escapePathName(value) : value;
    String folder = prefix + (slashedDates ? spelled.replace('-', '/') : spelled);
    String problem = problem(value, folder);
    if (problem != null) {
      throw ErrorClass.HUDI_INVALID_PARTITION_VALUE.with(table, field, value, problem);
    }
    return folder;
  }

  private @Nullable String problem(String value, String folder) {
    if (value.equals(NULL_VALUE)) {
      return "Hudi spells NULL that way";
    }
    if (!urlEncoded && value.contains("/") && (fields.size() > 1 || slashedDates)) {
      return "the table does not URL-encode its paths, so a slash would split the value";
    }
    if (!urlEncoded && !PartitionPathEncodeUtils.unescapePathName(value).equals(value)) {
      return "the table does not URL-encode its paths, and readers would decode the percent sign";
    }
    return folderProblem(folder);
  }

  private static @Nullable String folderProblem(String folder) {
    for (String name : folder.split("/", -1)) {
      if (name.isEmpty() || name.equals(".") || name.equals("..") || name.startsWith(".hoodie")) {
        return "its path would not be a folder of its own inside the table";
      }
      if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_FOLDER_NAME) {
        return "its folder name would be longer than " + LONGEST_FOLDER_NAME + " bytes";
      }
    }
    return null;
  }

  /** A path that a key generator made; fails if it would leave the table. */
  public String checked(String path) {
    String problem = path.isEmpty() ? null : folderProblem(path);
    if (problem != null) {
      throw ErrorClass.HUDI_INVALID_PARTITION_VALUE.with(
          table, String.join(", ", fields), path, problem);
    }
    return path;
  }

  /** Whether a key is unique in the whole table. */
  public boolean hasOneKeyScope() {
    return globalKeys || hidden.size() == fields.size();
  }

  /** What the partitions have in common among which a key is unique: their visible folders. */
  public String keyScope(String path) {
    if (hasOneKeyScope()) {
      return "";
    }
    String[] folders = path.split("/", -1);
    return hidden.isEmpty() || folders.length != fields.size()
        ? path
        : IntStream.range(0, folders.length)
            .filter(level -> !hidden.contains(fields.get(level)))
            .mapToObj(level -> folders[level])
            .collect(Collectors.joining("/"));
  }

  /** The values in a path; nothing if the path does not have one for each field. */
  public Optional<List<@Nullable String>> decode(String path) {
    List<@Nullable String> values = new ArrayList<>();
    if (fields.isEmpty()) {
      return Optional.of(values);
    }
    String[] folders = fields.size() == 1 ? new String[] {path} : path.split("/", -1);
    if (folders.length != fields.size()) {
      return Optional.empty();
    }
    for (int i = 0; i < folders.length; i++) {
      String prefix = fields.get(i) + "=";
      String spelled =
          folders[i].regionMatches(true, 0, prefix, 0, prefix.length()) && hiveStyle
              ? folders[i].substring(prefix.length())
              : folders[i];
      String value = slashedDates ? spelled.replace('/', '-') : spelled;
      // Hudi before 0.12 files NULL under a name that its other writers give to a string too.
      if (value.equals(NULL_VALUE) && value.equals("default")) {
        return Optional.empty();
      }
      values.add(
          value.equals(NULL_VALUE)
              ? null
              : urlEncoded ? PartitionPathEncodeUtils.unescapePathName(value) : value);
    }
    return Optional.of(values);
  }
}
