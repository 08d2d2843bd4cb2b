package io.hudisql.core.schema;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.storage.Storage;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * The column history under {@code .hoodie/.schema}. Hudi trusts only a file whose commit is on the
 * active timeline, so each commit repeats the whole history.
 */
public final class SchemaFiles {
  private static final String EXTENSION = ".schemacommit";
  private static final int TABLES = 200;
  private static final Cache<List<String>, ColumnHistory> PARSED =
      Caffeine.newBuilder().maximumSize(TABLES).build();

  /** By a table and the last version of its columns, whose id is a time: all the versions. */
  private static final Cache<List<String>, String> TEXTS =
      Caffeine.newBuilder().maximumSize(TABLES).build();

  private SchemaFiles() {}

  /**
   * The history as a reader of one version sees it.
   *
   * @param instant the commit that gave the table {@code schemaJson}
   * @param lastVersion the internal schema that the table's last commit names, if that is ours
   */
  public static ColumnHistory read(
      HoodieTableMetaClient table, String instant, String schemaJson, Optional<String> lastVersion)
      throws IOException {
    String known = lastVersion.map(last -> TEXTS.getIfPresent(key(table, last))).orElse(null);
    String json = known == null ? fetch(table, lastVersion) : known;
    return json.isEmpty()
        ? ColumnHistory.NONE
        : Objects.requireNonNull(
            PARSED.get(
                Arrays.asList(json, instant, schemaJson),
                unused -> ColumnHistory.parse(json, instant, HoodieSchema.parse(schemaJson))));
  }

  private static String fetch(HoodieTableMetaClient table, Optional<String> lastVersion)
      throws IOException {
    HoodieTimeline completed = table.getCommitsTimeline().filterCompletedInstants();
    Optional<StoragePath> newest = newest(files(table), completed::containsOrBeforeTimelineStarts);
    if (!newest.isPresent()) {
      return "";
    }
    try (InputStream in = table.getStorage().open(newest.get())) {
      String json = org.apache.hudi.io.util.FileIOUtils.readAsUTFString(in);
      lastVersion.ifPresent(last -> TEXTS.put(key(table, last), json));
      return json;
    }
  }

  /** What a commit says of the history. */
  public static final class Committed {
    /** To be put before it completes, by their paths in the table. */
    public final Map<String, byte[]> files;

    public final Map<String, String> extraMetadata;

    private Committed(Map<String, byte[]> files, Map<String, String> extraMetadata) {
      this.files = files;
      this.extraMetadata = extraMetadata;
    }
  }

  public static Committed forCommit(
      HoodieTableMetaClient table, String instant, ColumnHistory written, ColumnHistory latest) {
    if (written.isEmpty()) {
      return new Committed(Collections.emptyMap(), Collections.emptyMap());
    }
    if (!written.isStorable()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "rename, drop or widen columns",
          table.getBasePath(),
          "Hudi's schema on read lacks one of its types");
    }
    ColumnHistory history = written.committedAfter(latest, instant);
    String json = history.json();
    String lastVersion = history.currentJson();
    TEXTS.put(key(table, lastVersion), json);
    String path =
        String.join(
            "/",
            HoodieTableMetaClient.METAFOLDER_NAME,
            folder(table).getName(),
            instant + EXTENSION);
    return new Committed(
        Collections.singletonMap(path, json.getBytes(StandardCharsets.UTF_8)),
        Collections.singletonMap(SerDeHelper.LATEST_SCHEMA, lastVersion));
  }

  /** The files of archived and failed commits, where an active commit has a later one. */
  public static List<StoragePath> superseded(HoodieTableMetaClient table) throws IOException {
    HoodieTimeline active = table.getActiveTimeline();
    List<StoragePath> files = files(table);
    String current =
        newest(files, active.filterCompletedInstants()::containsInstant)
            .map(SchemaFiles::instantOf)
            .orElse("");
    return files.stream()
        .filter(file -> instantOf(file).compareTo(current) < 0)
        .filter(file -> !active.containsInstant(instantOf(file)))
        .collect(Collectors.toList());
  }

  private static Optional<StoragePath> newest(List<StoragePath> files, Predicate<String> counts) {
    return files.stream()
        .filter(file -> file.getName().endsWith(EXTENSION) && counts.test(instantOf(file)))
        .max(Comparator.comparing(SchemaFiles::instantOf));
  }

  private static List<String> key(HoodieTableMetaClient table, String lastVersion) {
    return Arrays.asList(table.getBasePath().toString(), lastVersion);
  }

  private static List<StoragePath> files(HoodieTableMetaClient table) throws IOException {
    return Storage.list(table.getStorage(), folder(table)).stream()
        .map(StoragePathInfo::getPath)
        .filter(file -> Character.isDigit(file.getName().charAt(0)))
        .collect(Collectors.toList());
  }

  private static StoragePath folder(HoodieTableMetaClient table) {
    return new StoragePath(table.getSchemaFolderName());
  }

  private static String instantOf(StoragePath file) {
    return file.getName().split("[_.]", -1)[0];
  }
}
