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
import java.util.Optional;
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
  private static final Cache<List<String>, ColumnHistory> KNOWN =
      Caffeine.newBuilder().maximumSize(200).build();

  private SchemaFiles() {}

  /**
   * The history as a reader of one version sees it.
   *
   * @param instant the commit that gave the table {@code schemaJson}
   */
  public static ColumnHistory read(HoodieTableMetaClient table, String instant, String schemaJson)
      throws IOException {
    HoodieTimeline completed = table.getCommitsTimeline().filterCompletedInstants();
    Optional<StoragePath> newest =
        files(table).stream()
            .filter(file -> file.getName().endsWith(EXTENSION))
            .filter(file -> completed.containsOrBeforeTimelineStarts(instantOf(file)))
            .max(Comparator.comparing(SchemaFiles::instantOf));
    if (!newest.isPresent()) {
      return ColumnHistory.NONE;
    }
    List<String> key = Arrays.asList(newest.get().toString(), instant, schemaJson);
    ColumnHistory history = KNOWN.getIfPresent(key);
    if (history == null) {
      try (InputStream in = table.getStorage().open(newest.get())) {
        String json = org.apache.hudi.io.util.FileIOUtils.readAsUTFString(in);
        history =
            json.isEmpty()
                ? ColumnHistory.NONE
                : ColumnHistory.parse(json, instant, HoodieSchema.parse(schemaJson));
      }
      KNOWN.put(key, history);
    }
    return history;
  }

  /**
   * Stores the history for a commit that is about to complete, with the table's lock held.
   *
   * @return what that commit's extra metadata must hold
   */
  public static Map<String, String> write(
      HoodieTableMetaClient table, String instant, ColumnHistory written, ColumnHistory latest)
      throws IOException {
    if (written.isEmpty()) {
      return Collections.emptyMap();
    }
    if (!written.isStorable()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "rename, drop or widen columns",
          table.getBasePath(),
          "Hudi's schema on read lacks one of its types");
    }
    ColumnHistory history = written.committedAfter(latest, instant);
    List<StoragePath> earlier = files(table);
    StoragePath file = new StoragePath(folder(table), instant + EXTENSION);
    // A compaction that is tried again has its first attempt's instant.
    table.getStorage().deleteFile(file);
    Storage.publish(table.getStorage(), file, history.json().getBytes(StandardCharsets.UTF_8));
    HoodieTimeline active = table.getActiveTimeline();
    // Should this commit fail, an archived commit's file may be the only one that counts.
    boolean superseded =
        earlier.stream()
            .map(SchemaFiles::instantOf)
            .anyMatch(active.filterCompletedInstants()::containsInstant);
    for (StoragePath old : earlier) {
      if (superseded && !active.containsInstant(instantOf(old))) {
        table.getStorage().deleteFile(old);
      }
    }
    return Collections.singletonMap(SerDeHelper.LATEST_SCHEMA, history.currentJson());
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
