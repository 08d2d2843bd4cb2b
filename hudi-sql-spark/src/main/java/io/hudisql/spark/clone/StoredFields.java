package io.hudisql.spark.clone;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.core.write.Footers;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.table.definition.AvroNames;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What a source's files call its columns and their fields: by a name, or by an id. */
final class StoredFields implements ColumnMatch.Names, Serializable {
  /** Spark's key for a field's id in its metadata. */
  static final String ID = "parquet.field.id";

  private static final long serialVersionUID = 1L;

  private final Map<List<String>, String> names = new HashMap<>();
  private final Map<List<String>, Long> ids = new HashMap<>();

  /**
   * @param inFiles the same columns, as the source's reader asks its files for them
   * @param byId whether that reader goes by a field's id, where it has one
   */
  StoredFields(StructType columns, StructType inFiles, boolean byId) {
    add(Collections.emptyList(), columns, inFiles);
    if (!byId) {
      ids.clear();
    }
  }

  private void add(List<String> path, DataType type, DataType inFiles) {
    if (type instanceof StructType) {
      for (int i = 0; i < ((StructType) type).length(); i++) {
        StructField field = ((StructType) type).fields()[i];
        StructField stored = ((StructType) inFiles).fields()[i];
        List<String> below = new ArrayList<>(path);
        below.add(AvroNames.of(field.name()));
        names.put(below, stored.name());
        if (stored.metadata().contains(ID)) {
          ids.put(below, stored.metadata().getLong(ID));
        }
        add(below, field.dataType(), stored.dataType());
      }
    } else if (type instanceof ArrayType) {
      add(path, ((ArrayType) type).elementType(), ((ArrayType) inFiles).elementType());
    } else if (StorableTypes.isListed(type)) {
      add(path, StorableTypes.asList((MapType) type), StorableTypes.asList((MapType) inFiles));
    } else if (type instanceof MapType) {
      add(path, ((MapType) type).valueType(), ((MapType) inFiles).valueType());
    }
  }

  /** What is no column of the source, such as the record key, has one name everywhere. */
  @Override
  public @Nullable Type find(GroupType inFile, List<String> path) {
    Long id = ids.get(path);
    if (id != null) {
      return inFile.getFields().stream()
          .filter(field -> field.getId() != null && field.getId().intValue() == id)
          .findFirst()
          .orElse(null);
    }
    String name = names.getOrDefault(path, path.get(path.size() - 1));
    return inFile.containsField(name) ? inFile.getType(name) : null;
  }

  /** Those of the wanted columns that can be copied from the file. */
  ColumnMatch match(StoredParquet file, List<Type> wanted) {
    return new ColumnMatch(file.footer(), wanted, this, Footers.saysGregorian(file.footer()));
  }
}
