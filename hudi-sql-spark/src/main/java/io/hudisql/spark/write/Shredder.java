package io.hudisql.spark.write;

import io.hudisql.core.parquet.LeafValues;
import io.hudisql.core.parquet.RowBuffer;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.spark.compat.SparkAdapter;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeMapData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Splits one value of Spark's into the entries of its Parquet leaves. */
abstract class Shredder {
  /** How many leaves the value has. */
  final int leaves;

  /** The definition level of the value's parent. */
  private final int parentLevel;

  private final boolean optional;
  private final String name;

  private Shredder(Type stored, int parentLevel) {
    this.leaves = stored.isPrimitive() ? 1 : new MessageType("", stored).getColumns().size();
    this.parentLevel = parentLevel;
    this.optional = stored.isRepetition(Type.Repetition.OPTIONAL);
    this.name = stored.getName();
  }

  static Shredder of(DataType type, Type stored, int parentLevel) {
    if (type instanceof StructType) {
      return new Struct((StructType) type, stored.asGroupType(), parentLevel);
    }
    if (StorableTypes.isVariant(type)) {
      return new Struct(StorableTypes.VARIANT_PARTS, stored.asGroupType(), parentLevel) {
        @Override
        InternalRow fieldsOf(SpecializedGetters parent, int ordinal) {
          return SparkAdapter.LINE.variantParts(parent, ordinal);
        }
      };
    }
    return stored.isPrimitive()
        ? new Scalar(type, stored.asPrimitiveType(), parentLevel)
        : new Repeated(type, stored.asGroupType(), parentLevel);
  }

  /**
   * @param repetition the level of the first entry
   * @param depth how many lists and maps enclose the value
   */
  final void add(
      SpecializedGetters parent, int ordinal, RowBuffer rows, int leaf, int repetition, int depth) {
    if (!parent.isNullAt(ordinal)) {
      addValue(parent, ordinal, rows, leaf, repetition, depth);
    } else if (optional) {
      addNulls(rows, leaf, repetition, parentLevel);
    } else {
      throw new IllegalArgumentException("The table's Avro schema allows no NULL in " + name);
    }
  }

  abstract void addValue(
      SpecializedGetters parent, int ordinal, RowBuffer rows, int leaf, int repetition, int depth);

  final void addNulls(RowBuffer rows, int leaf, int repetition, int level) {
    for (int i = 0; i < leaves; i++) {
      rows.leaf(leaf + i).addNull(repetition, level);
    }
  }

  /** The definition level at which the value is present. */
  final int level() {
    return optional ? parentLevel + 1 : parentLevel;
  }

  private static class Struct extends Shredder {
    private final int width;
    private final int[] ordinals;
    private final Shredder[] fields;
    private final UnsafeRow packed;

    Struct(StructType type, GroupType stored, int parentLevel) {
      super(stored, parentLevel);
      width = type.length();
      packed = new UnsafeRow(width);
      ordinals =
          stored.getFields().stream()
              .mapToInt(field -> FieldPath.indexOf(type, field.getName()))
              .toArray();
      fields =
          IntStream.range(0, ordinals.length)
              .mapToObj(i -> of(type.fields()[ordinals[i]].dataType(), stored.getType(i), level()))
              .toArray(Shredder[]::new);
    }

    InternalRow fieldsOf(SpecializedGetters parent, int ordinal) {
      if (!PackedValue.isIn(parent)) {
        return parent.getStruct(ordinal, width);
      }
      packed.pointTo(
          PackedValue.base(parent),
          PackedValue.offset(parent, ordinal),
          PackedValue.size(parent, ordinal));
      return packed;
    }

    @Override
    void addValue(
        SpecializedGetters parent,
        int ordinal,
        RowBuffer rows,
        int leaf,
        int repetition,
        int depth) {
      InternalRow struct = fieldsOf(parent, ordinal);
      for (int i = 0, next = leaf; i < fields.length; next += fields[i++].leaves) {
        fields[i].add(struct, ordinals[i], rows, next, repetition, depth);
      }
    }
  }

  /** A list, or a map as a list of keys and values. */
  private static final class Repeated extends Shredder {
    private final @Nullable Shredder keys;
    private final Shredder elements;
    private final UnsafeArrayData packedList = new UnsafeArrayData();
    private final UnsafeMapData packedMap = new UnsafeMapData();

    Repeated(DataType type, GroupType stored, int parentLevel) {
      super(stored, parentLevel);
      GroupType entry = stored.getType(0).asGroupType();
      boolean map = type instanceof MapType;
      int entryLevel = level() + 1;
      if (map && entry.getFieldCount() == 1) {
        // A map that is stored as a list.
        entry = entry.getType(0).asGroupType();
        entryLevel += entry.isRepetition(Type.Repetition.OPTIONAL) ? 1 : 0;
      }
      keys = map ? of(((MapType) type).keyType(), entry.getType(0), entryLevel) : null;
      elements =
          of(
              map ? ((MapType) type).valueType() : ((ArrayType) type).elementType(),
              entry.getType(map ? 1 : 0),
              entryLevel);
    }

    @Override
    void addValue(
        SpecializedGetters parent,
        int ordinal,
        RowBuffer rows,
        int leaf,
        int repetition,
        int depth) {
      if (keys == null) {
        addEach(elements, listOf(parent, ordinal), rows, leaf, repetition, depth);
      } else {
        MapData map = mapOf(parent, ordinal);
        addEach(keys, map.keyArray(), rows, leaf, repetition, depth);
        addEach(elements, map.valueArray(), rows, leaf + keys.leaves, repetition, depth);
      }
    }

    private ArrayData listOf(SpecializedGetters parent, int ordinal) {
      if (!PackedValue.isIn(parent)) {
        return parent.getArray(ordinal);
      }
      packedList.pointTo(
          PackedValue.base(parent),
          PackedValue.offset(parent, ordinal),
          PackedValue.size(parent, ordinal));
      return packedList;
    }

    private MapData mapOf(SpecializedGetters parent, int ordinal) {
      if (!PackedValue.isIn(parent)) {
        return parent.getMap(ordinal);
      }
      packedMap.pointTo(
          PackedValue.base(parent),
          PackedValue.offset(parent, ordinal),
          PackedValue.size(parent, ordinal));
      return packedMap;
    }

    private void addEach(
        Shredder each, ArrayData values, RowBuffer rows, int leaf, int repetition, int depth) {
      if (values.numElements() == 0) {
        each.addNulls(rows, leaf, repetition, level());
      }
      for (int i = 0; i < values.numElements(); i++) {
        each.add(values, i, rows, leaf, i == 0 ? repetition : depth + 1, depth + 1);
      }
    }
  }

  private static final class Scalar extends Shredder {
    private enum Kind {
      BOOLEAN,
      BYTE,
      SHORT,
      INT,
      LONG,
      MILLIS,
      FLOAT,
      DOUBLE,
      STRING,
      BINARY,
      SMALL_DECIMAL,
      DECIMAL
    }

    private final Kind kind;
    private final int fixedLength;
    private final int precision;
    private final int scale;

    Scalar(DataType type, PrimitiveType stored, int parentLevel) {
      super(stored, parentLevel);
      fixedLength =
          stored.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
              ? stored.getTypeLength()
              : 0;
      precision = type instanceof DecimalType ? ((DecimalType) type).precision() : 0;
      scale = type instanceof DecimalType ? ((DecimalType) type).scale() : 0;
      kind = kindOf(type, stored);
    }

    private Kind kindOf(DataType type, PrimitiveType stored) {
      if (type instanceof DecimalType) {
        return precision <= Decimal.MAX_LONG_DIGITS() && fixedLength > 0
            ? Kind.SMALL_DECIMAL
            : Kind.DECIMAL;
      }
      switch (stored.getPrimitiveTypeName()) {
        case BOOLEAN:
          return Kind.BOOLEAN;
        case INT32:
          return type instanceof ByteType
              ? Kind.BYTE
              : type instanceof ShortType ? Kind.SHORT : Kind.INT;
        case INT64:
          LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
          boolean millis =
              logical instanceof TimestampLogicalTypeAnnotation
                  && ((TimestampLogicalTypeAnnotation) logical).getUnit()
                      == LogicalTypeAnnotation.TimeUnit.MILLIS;
          return millis ? Kind.MILLIS : Kind.LONG;
        case FLOAT:
          return Kind.FLOAT;
        case DOUBLE:
          return Kind.DOUBLE;
        default:
          return type instanceof StringType ? Kind.STRING : Kind.BINARY;
      }
    }

    @Override
    void addValue(
        SpecializedGetters parent,
        int ordinal,
        RowBuffer rows,
        int leaf,
        int repetition,
        int depth) {
      LeafValues values = rows.leaf(leaf);
      switch (kind) {
        case BOOLEAN:
          values.addBoolean(repetition, parent.getBoolean(ordinal));
          break;
        case BYTE:
          values.addInt(repetition, parent.getByte(ordinal));
          break;
        case SHORT:
          values.addInt(repetition, parent.getShort(ordinal));
          break;
        case INT:
          values.addInt(repetition, parent.getInt(ordinal));
          break;
        case LONG:
          values.addLong(repetition, parent.getLong(ordinal));
          break;
        case MILLIS:
          values.addLong(repetition, Math.floorDiv(parent.getLong(ordinal), 1000L));
          break;
        case FLOAT:
          values.addFloat(repetition, parent.getFloat(ordinal));
          break;
        case DOUBLE:
          values.addDouble(repetition, parent.getDouble(ordinal));
          break;
        case STRING:
          addText(values, repetition, parent, ordinal);
          break;
        case BINARY:
          addBinary(values, repetition, parent.getBinary(ordinal));
          break;
        case SMALL_DECIMAL:
          addUnscaled(
              values,
              repetition,
              parent instanceof UnsafeRow
                  ? parent.getLong(ordinal)
                  : parent.getDecimal(ordinal, precision, scale).toUnscaledLong());
          break;
        case DECIMAL:
          addDecimal(
              values,
              repetition,
              parent
                  .getDecimal(ordinal, precision, scale)
                  .toJavaBigDecimal()
                  .unscaledValue()
                  .toByteArray());
          break;
      }
    }

    private static void addText(
        LeafValues values, int repetition, SpecializedGetters parent, int ordinal) {
      if (PackedValue.isIn(parent)) {
        addText(
            values,
            repetition,
            PackedValue.base(parent),
            PackedValue.offset(parent, ordinal),
            PackedValue.size(parent, ordinal));
      } else {
        UTF8String text = parent.getUTF8String(ordinal);
        addText(values, repetition, text.getBaseObject(), text.getBaseOffset(), text.numBytes());
      }
    }

    private static void addText(
        LeafValues values, int repetition, Object base, long offset, int size) {
      int start = values.reserveBytes(repetition, size);
      if (base instanceof byte[]) {
        System.arraycopy(
            base, (int) (offset - Platform.BYTE_ARRAY_OFFSET), values.bytes(), start, size);
      } else {
        Platform.copyMemory(
            base, offset, values.bytes(), (long) Platform.BYTE_ARRAY_OFFSET + start, size);
      }
    }

    private void addBinary(LeafValues values, int repetition, byte[] bytes) {
      if (fixedLength > 0 && bytes.length != fixedLength) {
        throw new IllegalArgumentException(
            "The table's Avro schema takes exactly " + fixedLength + " bytes in " + super.name);
      }
      values.addBytes(repetition, bytes, 0, bytes.length);
    }

    private void addUnscaled(LeafValues values, int repetition, long unscaled) {
      int start = values.reserveBytes(repetition, fixedLength);
      byte[] bytes = values.bytes();
      long rest = unscaled;
      for (int i = start + fixedLength - 1; i >= start; i--, rest >>= 8) {
        bytes[i] = (byte) rest;
      }
    }

    private void addDecimal(LeafValues values, int repetition, byte[] unscaled) {
      int length = Math.max(fixedLength, unscaled.length);
      int start = values.reserveBytes(repetition, length);
      Arrays.fill(
          values.bytes(), start, start + length - unscaled.length, (byte) (unscaled[0] >> 7));
      System.arraycopy(
          unscaled, 0, values.bytes(), start + length - unscaled.length, unscaled.length);
    }
  }
}
