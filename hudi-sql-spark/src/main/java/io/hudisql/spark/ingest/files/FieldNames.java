package io.hudisql.spark.ingest.files;

import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds the fields of a struct by the names that files give them. */
final class FieldNames {
  static final int NONE = -1;

  private final StructType type;
  private final boolean ignoresUnknown;
  private final Map<String, Integer> found = new HashMap<>();

  FieldNames(StructType type, boolean ignoresUnknown) {
    this.type = type;
    this.ignoresUnknown = ignoresUnknown;
  }

  /** Letter case does not count, and a space or a hyphen may stand for an underscore. */
  int find(String name) {
    String trimmed = type.getFieldIndex(name).isDefined() ? name : TextValues.trim(name);
    int index = FieldPath.indexOf(type, trimmed);
    return index >= 0 ? index : FieldPath.indexOf(type, trimmed.replaceAll("[\\h-]+", "_"));
  }

  /** The field's index, or {@link #NONE} for a name that may be left out. */
  int require(String name) {
    Integer known = found.get(name);
    if (known != null) {
      return known;
    }
    int index = find(name);
    if (index >= 0) {
      found.put(name, index);
    } else if (!ignoresUnknown && !TableSchema.isMetaColumn(name)) {
      throw new Misfit(
          name,
          "is none of the columns "
              + this
              + ". Add it to the table (COPY INTO does so under 'mergeSchema') or the 'schema', or set 'ignoreUnknownColumns' to true");
    }
    return index < 0 ? NONE : index;
  }

  /** The field of each name. No two may have the same. An empty name has none. */
  int[] requireAll(List<String> names) {
    int[] indexes =
        names.stream()
            .mapToInt(name -> TextValues.trim(name).isEmpty() ? NONE : require(name))
            .toArray();
    Set<Integer> seen = new HashSet<>();
    for (int index : indexes) {
      if (index != NONE && !seen.add(index)) {
        throw twice(index);
      }
    }
    if (seen.isEmpty()) {
      throw noneFound();
    }
    return indexes;
  }

  /** A file's type with the known type's name for each field that would be read into one. */
  static DataType spelledAsIn(DataType known, DataType found) {
    if (known instanceof ArrayType && found instanceof ArrayType) {
      return DataTypes.createArrayType(
          spelledAsIn(((ArrayType) known).elementType(), ((ArrayType) found).elementType()));
    }
    if (known instanceof MapType && found instanceof MapType) {
      MapType map = (MapType) found;
      return DataTypes.createMapType(
          map.keyType(), spelledAsIn(((MapType) known).valueType(), map.valueType()));
    }
    if (!(known instanceof StructType && found instanceof StructType)) {
      return found;
    }
    FieldNames names = new FieldNames((StructType) known, false);
    StructType spelled = new StructType();
    for (StructField field : ((StructType) found).fields()) {
      int index = names.find(field.name());
      if (index >= 0) {
        StructField own = names.type.fields()[index];
        spelled = spelled.add(own.name(), spelledAsIn(own.dataType(), field.dataType()));
      } else if (!TableSchema.isMetaColumn(field.name())) {
        spelled = spelled.add(TextValues.trim(field.name()), field.dataType());
      }
    }
    return spelled;
  }

  @Override
  public String toString() {
    return Arrays.toString(type.fieldNames());
  }

  Misfit noneFound() {
    return new Misfit("it has none of the columns " + this);
  }

  Misfit twice(int index) {
    return new Misfit("it has column " + type.fields()[index].name() + " twice");
  }
}
