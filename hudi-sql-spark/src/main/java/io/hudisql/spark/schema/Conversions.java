package io.hudisql.spark.schema;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.jspecify.annotations.Nullable;

/** Converts values between a table's types and those of its files, matching fields by name. */
public final class Conversions {
  private Conversions() {}

  /** One value's conversion. */
  public interface Conversion {
    Object apply(Object value);
  }

  public static Conversion between(DataType from, DataType to) {
    if (from.sameType(to)) {
      return value -> value;
    }
    if (from instanceof MapType != to instanceof MapType) {
      return to instanceof MapType ? toMap(from, (MapType) to) : toList((MapType) from, to);
    }
    if (to instanceof StructType) {
      return struct((StructType) from, (StructType) to);
    }
    if (to instanceof ArrayType) {
      DataType element = ((ArrayType) from).elementType();
      Conversion each = between(element, ((ArrayType) to).elementType());
      return value ->
          new GenericArrayData(
              Arrays.stream(((ArrayData) value).toObjectArray(element))
                  .map(item -> item == null ? null : each.apply(item))
                  .toArray());
    }
    if (to instanceof MapType) {
      Conversion keys = each(((MapType) from).keyType(), ((MapType) to).keyType());
      Conversion values = each(((MapType) from).valueType(), ((MapType) to).valueType());
      return value ->
          new ArrayBasedMapData(
              (ArrayData) keys.apply(((MapData) value).keyArray()),
              (ArrayData) values.apply(((MapData) value).valueArray()));
    }
    Expression stored = Exprs.bound(0, from, false);
    // As in Hudi's readers, a float widens by its digits: 1.1 stays 1.1.
    Expression cast =
        Exprs.cast(
            from instanceof FloatType
                ? Exprs.cast(stored, DataTypes.StringType, "UTC", true)
                : stored,
            to,
            "UTC",
            true);
    return value -> cast.eval(new GenericInternalRow(new Object[] {value}));
  }

  private static Conversion each(DataType from, DataType to) {
    return between(DataTypes.createArrayType(from), DataTypes.createArrayType(to));
  }

  private static Conversion struct(StructType from, StructType to) {
    int[] sources =
        Arrays.stream(to.fieldNames()).mapToInt(name -> FieldPath.indexOf(from, name)).toArray();
    Conversion[] fields = new Conversion[sources.length];
    for (int i = 0; i < fields.length; i++) {
      fields[i] =
          sources[i] < 0
              ? value -> value
              : between(from.fields()[sources[i]].dataType(), to.fields()[i].dataType());
    }
    return value -> {
      InternalRow row = (InternalRow) value;
      Object[] values = new Object[fields.length];
      for (int i = 0; i < values.length; i++) {
        Object field =
            sources[i] < 0 ? null : valueAt(row, sources[i], from.fields()[sources[i]].dataType());
        values[i] = field == null ? null : fields[i].apply(field);
      }
      return new GenericInternalRow(values);
    };
  }

  private static Conversion toMap(DataType from, MapType to) {
    Conversion list = between(from, StorableTypes.asList(to));
    return value -> {
      ArrayData entries = (ArrayData) list.apply(value);
      Object[] keys = new Object[entries.numElements()];
      Object[] values = new Object[keys.length];
      for (int i = 0; i < keys.length; i++) {
        InternalRow entry = entries.isNullAt(i) ? null : entries.getStruct(i, 2);
        if (entry == null || entry.isNullAt(0)) {
          throw new IllegalArgumentException("Another writer has left a NULL key in a " + to.sql());
        }
        keys[i] = valueAt(entry, 0, to.keyType());
        values[i] = valueAt(entry, 1, to.valueType());
      }
      return new ArrayBasedMapData(new GenericArrayData(keys), new GenericArrayData(values));
    };
  }

  private static Conversion toList(MapType from, DataType to) {
    Conversion list = between(StorableTypes.asList(from), to);
    return value -> {
      MapData map = (MapData) value;
      Object[] entries = new Object[map.numElements()];
      for (int i = 0; i < entries.length; i++) {
        entries[i] =
            new GenericInternalRow(
                new Object[] {
                  valueAt(map.keyArray(), i, from.keyType()),
                  valueAt(map.valueArray(), i, from.valueType())
                });
      }
      return list.apply(new GenericArrayData(entries));
    };
  }

  private static @Nullable Object valueAt(SpecializedGetters parent, int place, DataType type) {
    if (parent.isNullAt(place)) {
      return null;
    }
    // The rows of Spark's batches have no general getter for it.
    return type instanceof TimestampNTZType
        ? (Object) parent.getLong(place)
        : parent.get(place, type);
  }
}
