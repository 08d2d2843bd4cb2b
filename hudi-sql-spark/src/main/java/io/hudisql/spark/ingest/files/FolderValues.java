package io.hudisql.spark.ingest.files;

import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.ingest.InputFile;
import java.io.Serializable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The columns that folders such as {@code day=2024-01-31} give to the files in them. */
final class FolderValues implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int rootDepth;

  FolderValues(Path root) {
    rootDepth = root.depth();
  }

  /**
   * Outermost first. The empty string stands for NULL.
   *
   * @param isColumn says which of the folders down to the root count
   */
  Map<String, String> of(Path file, Predicate<String> isColumn) {
    if (file.depth() <= 1) {
      return new LinkedHashMap<>();
    }
    Path folder = file.getParent();
    Map<String, String> values = of(folder, isColumn);
    int equals = folder.getName().indexOf('=');
    if (equals > 0
        && (folder.depth() > rootDepth || isColumn.test(folder.getName().substring(0, equals)))) {
      String value = folder.getName().substring(equals + 1);
      values.put(
          ExternalCatalogUtils.unescapePathName(folder.getName().substring(0, equals)),
          value.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
              ? ""
              : ExternalCatalogUtils.unescapePathName(value));
    }
    return values;
  }

  /**
   * The schema with the folders' columns that it lacks: INT or DATE if all values are, else STRING.
   */
  StructType addedTo(StructType schema, List<InputFile> files) {
    Map<String, Set<String>> columns = new LinkedHashMap<>();
    files.forEach(
        file ->
            of(file.path(), aboveRoot -> false)
                .forEach(
                    (name, value) ->
                        columns.computeIfAbsent(name, unused -> new HashSet<>()).add(value)));
    StructType all = schema;
    for (Map.Entry<String, Set<String>> column : columns.entrySet()) {
      Predicate<String> allMatch =
          pattern -> column.getValue().stream().allMatch(value -> value.matches(pattern));
      if (FieldPath.indexOf(all, column.getKey()) < 0) {
        all =
            all.add(
                column.getKey(),
                allMatch.test("|0|-?[1-9]\\d{0,8}")
                    ? DataTypes.IntegerType
                    : allMatch.test("|\\d{4}-\\d\\d-\\d\\d")
                        ? DataTypes.DateType
                        : DataTypes.StringType);
      }
    }
    return all;
  }
}
