package io.hudisql.spark.ingest.files;

import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** All that says how a source's files become rows, whatever their format. */
final class Reading implements Serializable {
  private static final long serialVersionUID = 1L;

  private final WantedColumns columns;
  private final TextValues values;
  private final FolderValues folders;
  private final boolean ignoresUnknown;

  Reading(WantedColumns columns, TextValues values, FolderValues folders, boolean ignoresUnknown) {
    this.columns = columns;
    this.values = values;
    this.folders = folders;
    this.ignoresUnknown = ignoresUnknown;
  }

  StructType declared() {
    return columns.declared();
  }

  StructType schema() {
    return columns.schema();
  }

  TextValues values() {
    return values;
  }

  FieldNames namesOf(StructType struct) {
    return new FieldNames(struct, ignoresUnknown);
  }

  /** One for which any file has no value, and none that is unknown. */
  Reading withoutColumns() {
    return new Reading(new WantedColumns(new StructType()), values, folders, true);
  }

  /** The indexes of the columns that this file's folders give. */
  Set<Integer> fromFolders(Path file) {
    return folderValues(file).keySet().stream()
        .map(namesOf(declared())::require)
        .collect(Collectors.toSet());
  }

  /** The value of each column unless the file gives it one. */
  @Nullable Object[] startingRow(Path file) {
    return columns.startingRow(folderValues(file), values, ignoresUnknown);
  }

  private Map<String, String> folderValues(Path file) {
    FieldNames names = namesOf(declared());
    return folders.of(file, name -> names.find(name) >= 0);
  }

  boolean ignoresUnknown() {
    return ignoresUnknown;
  }

  void checkNotNull(@Nullable Object[] row) {
    columns.checkNotNull(row);
  }
}
