package io.hudisql.spark.schema;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.Footers;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.snapshot.Slice;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What a table's files call its columns and their fields: by a name, or by an id. */
public final class StoredFields implements ColumnMatch.Names, Serializable {
  /** Spark's key for a field's id in its metadata. */
  public static final String ID = "parquet.field.id";

  private static final long serialVersionUID = 1L;

  private final Map<List<String>, String> names = new HashMap<>();
  private final Map<List<String>, Long> ids = new HashMap<>();
  private final Set<String> nullIfMissing = new HashSet<>();
  private final Set<List<String>> overruled = new HashSet<>();
  private final Map<List<String>, List<String>> aliases = new HashMap<>();

  /**
   * For a table of any format.
   *
   * @param inFiles the same columns, as the table's reader asks its files for them
   * @param byId whether that reader goes by a field's id, where it has one
   */
  public StoredFields(StructType columns, StructType inFiles, boolean byId) {
    add(Collections.emptyList(), columns, inFiles);
    if (!byId) {
      ids.clear();
    }
  }

  /** For a slice's base file, in which a name may have been another column's. */
  public static StoredFields of(TableDefinition table, StructType columns, Slice slice) {
    StoredFields fields =
        new StoredFields(
            columns, FileColumns.at(table.history(), slice.baseInstant()).inFile(columns), false);
    Arrays.stream(columns.fieldNames())
        .map(AvroNames::of)
        .filter(name -> table.partitionFields().stream().noneMatch(name::equalsIgnoreCase))
        .forEach(fields.nullIfMissing::add);
    return fields;
  }

  /** For a column whose values the table's reader takes from elsewhere, whatever a file holds. */
  public void overrule(String column) {
    overruled.add(Collections.singletonList(AvroNames.of(column)));
  }

  /** For a wanted column that has the values of one of the table's. Both are stored names. */
  public void alias(String wanted, String column) {
    aliases.put(Collections.singletonList(wanted), Collections.singletonList(column));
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

  /** What is no column of the table, such as the record key, has one name everywhere. */
  @Override
  public @Nullable Type find(GroupType inFile, List<String> wanted) {
    List<String> path = aliases.getOrDefault(wanted, wanted);
    if (overruled.contains(path)) {
      return null;
    }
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

  @Override
  public boolean isMissing(GroupType file, String column) {
    String name = names.get(Collections.singletonList(column));
    return nullIfMissing.contains(column)
        && file.getFields().stream().noneMatch(field -> field.getName().equalsIgnoreCase(name));
  }

  /** Those of the wanted columns that can be copied from the file. */
  public ColumnMatch match(StoredParquet file, List<Type> wanted) {
    return new ColumnMatch(
        file.footer(), wanted, this, type -> Footers.saysGregorian(file.footer(), type));
  }
}
