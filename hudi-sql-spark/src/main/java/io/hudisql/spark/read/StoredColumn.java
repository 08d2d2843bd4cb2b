package io.hudisql.spark.read;

import io.hudisql.core.parquet.ChunkReader;
import io.hudisql.core.parquet.ColumnValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A wanted column or field, tied to the columns of one file that our decoder takes it from. */
final class StoredColumn {
  final DecodedVector vector;

  /** Null for a struct, and for what the file lacks. */
  final @Nullable ColumnDescriptor descriptor;

  private final List<StoredColumn> fields;

  /** The definition level at which it is not NULL. */
  private final int level;

  /** The columns of the file that it is made of. */
  private final List<StoredColumn> leaves = new ArrayList<>();

  private @Nullable ChunkReader reader;

  private StoredColumn(
      DataType type,
      @Nullable ColumnDescriptor descriptor,
      List<StoredColumn> fields,
      int level,
      int capacity) {
    this.descriptor = descriptor;
    this.fields = fields;
    this.level = level;
    vector =
        new DecodedVector(
            type,
            capacity,
            fields.stream().map(field -> field.vector).toArray(DecodedVector[]::new));
    fields.forEach(field -> leaves.addAll(field.leaves));
    if (descriptor != null) {
      leaves.add(this);
    }
  }

  /** Nothing if any needs Spark's reader: it repeats, or its values must be converted. */
  static Optional<List<StoredColumn>> allOf(StructType wanted, GroupType file, int capacity) {
    return fieldsOf(wanted, file, Collections.emptyList(), 0, capacity);
  }

  private static Optional<List<StoredColumn>> fieldsOf(
      StructType wanted, @Nullable GroupType group, List<String> path, int level, int capacity) {
    List<StoredColumn> fields = new ArrayList<>();
    for (StructField field : wanted.fields()) {
      Type stored = group == null ? null : named(group, field.name());
      Optional<StoredColumn> column = of(field.dataType(), stored, path, level, capacity);
      if (!column.isPresent()) {
        return Optional.empty();
      }
      fields.add(column.get());
    }
    return Optional.of(fields);
  }

  private static @Nullable Type named(GroupType group, String name) {
    return group.containsField(name)
        ? group.getType(name)
        : group.getFields().stream()
            .filter(field -> field.getName().equalsIgnoreCase(name))
            .findFirst()
            .orElse(null);
  }

  private static Optional<StoredColumn> of(
      DataType type, @Nullable Type stored, List<String> parent, int parentLevel, int capacity) {
    List<StoredColumn> none = Collections.emptyList();
    if (stored == null) {
      return type instanceof StructType
          ? fieldsOf((StructType) type, null, parent, 0, capacity)
              .map(fields -> new StoredColumn(type, null, fields, 0, capacity))
          : Optional.of(new StoredColumn(type, null, none, 0, capacity))
              .filter(unused -> ValueKeys.exist(type) || type instanceof BinaryType);
    }
    if (stored.isRepetition(Type.Repetition.REPEATED)) {
      return Optional.empty();
    }
    List<String> path = new ArrayList<>(parent);
    path.add(stored.getName());
    int level = parentLevel + (stored.isRepetition(Type.Repetition.OPTIONAL) ? 1 : 0);
    if (stored.isPrimitive()) {
      ColumnDescriptor descriptor =
          new ColumnDescriptor(path.toArray(new String[0]), stored.asPrimitiveType(), 0, level);
      return holds(stored.asPrimitiveType(), type)
          ? Optional.of(new StoredColumn(type, descriptor, none, level, capacity))
          : Optional.empty();
    }
    return type instanceof StructType && stored.getLogicalTypeAnnotation() == null
        ? fieldsOf((StructType) type, stored.asGroupType(), path, level, capacity)
            .map(fields -> new StoredColumn(type, null, fields, level, capacity))
            // Only a field that the file has can tell whether the struct is NULL.
            .filter(struct -> !struct.leaves.isEmpty())
        : Optional.empty();
  }

  /** Whether the stored values are this type's, as they are. */
  private static boolean holds(PrimitiveType stored, DataType type) {
    PrimitiveTypeName name = stored.getPrimitiveTypeName();
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    if (meaning instanceof DecimalLogicalTypeAnnotation) {
      DecimalLogicalTypeAnnotation decimal = (DecimalLogicalTypeAnnotation) meaning;
      boolean ofBytes = name != PrimitiveTypeName.INT32 && name != PrimitiveTypeName.INT64;
      return type instanceof DecimalType
          && ((DecimalType) type).scale() == decimal.getScale()
          && ((DecimalType) type).precision() >= decimal.getPrecision()
          && (ofBytes || !DecodedVector.holdsBytes(type));
    }
    if (meaning instanceof TimestampLogicalTypeAnnotation) {
      return ValueKeys.isTimestamp(type)
          && ((TimestampLogicalTypeAnnotation) meaning).getUnit()
              == LogicalTypeAnnotation.TimeUnit.MICROS;
    }
    if (LogicalTypeAnnotation.dateType().equals(meaning)) {
      return type.equals(DataTypes.DateType);
    }
    if (LogicalTypeAnnotation.stringType().equals(meaning)) {
      return type.equals(DataTypes.StringType);
    }
    if (meaning != null
        && !(meaning instanceof IntLogicalTypeAnnotation
            && ((IntLogicalTypeAnnotation) meaning).isSigned())) {
      return false;
    }
    switch (name) {
      case BOOLEAN:
        return type.equals(DataTypes.BooleanType);
      case INT32:
        return type instanceof IntegralType;
      case INT64:
        return type.equals(DataTypes.LongType);
      case FLOAT:
        return type.equals(DataTypes.FloatType);
      case DOUBLE:
        return type.equals(DataTypes.DoubleType);
      case BINARY:
        return type.equals(DataTypes.BinaryType);
      default:
        return false;
    }
  }

  List<StoredColumn> leaves() {
    return leaves;
  }

  StoredColumn field(int ordinal) {
    return fields.get(ordinal);
  }

  ColumnPath path() {
    return ColumnPath.get(Objects.requireNonNull(descriptor).getPath());
  }

  /** Moves a leaf to the next row group. */
  void readFrom(ChunkReader chunk) {
    reader = chunk;
  }

  /** Fetches the pages of this row, and says how many rows from it on are in no others. */
  long fetch(long row) throws IOException {
    long rows = reader == null ? Long.MAX_VALUE : reader.fetch(row);
    for (StoredColumn field : fields) {
      rows = Math.min(rows, field.fetch(row));
    }
    return rows;
  }

  /** Whether the fetched pages of both surely have the same values from these rows on. */
  boolean isLike(long row, StoredColumn other, long otherRow) throws IOException {
    if (reader != null && other.reader != null) {
      return reader.isLike(row, other.reader, otherRow);
    }
    boolean isLike =
        reader == null
            && other.reader == null
            && level == other.level
            && fields.size() == other.fields.size();
    for (int field = 0; isLike && field < fields.size(); field++) {
      isLike = fields.get(field).isLike(row, other.fields.get(field), otherRow);
    }
    return isLike;
  }

  /** Fills the vector with the rows {@code first + rows[i]} of the row group. */
  void read(long first, int[] rows, int count) throws IOException {
    for (StoredColumn field : fields) {
      field.read(first, rows, count);
    }
    ColumnValues values = vector.values;
    if (reader != null) {
      reader.read(first, rows, count, values);
    } else if (leaves.isEmpty()) {
      values.setAllNull(count);
    } else {
      StoredColumn witness = leaves.get(0);
      ColumnValues inside = witness.vector.values;
      values.clearNulls();
      for (int row = 0; inside.mayHaveNulls() && row < count; row++) {
        values.setMissing(row, witness.level - inside.missing[row] < level ? 1 : 0);
      }
    }
  }
}
