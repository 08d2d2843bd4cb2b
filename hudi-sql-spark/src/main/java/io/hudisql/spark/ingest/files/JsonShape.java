package io.hudisql.spark.ingest.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * All that has stood at one place in JSON records. Its type is the one that Spark infers, except
 * that letter case does not count, and that a stray value hides no fields of a known struct.
 */
final class JsonShape implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int LONG_DIGITS = 20;

  private @Nullable TreeMap<String, JsonShape> fields;
  private @Nullable JsonShape element;
  private boolean hasText;
  private boolean hasBoolean;
  private boolean hasLong;
  private boolean hasFraction;

  /** Of the longest whole number that is too large for a long. */
  private int digits;

  /** That of the value at which the parser stands. */
  static JsonShape of(JsonParser parser) throws IOException {
    JsonShape shape = new JsonShape();
    shape.read(parser);
    return shape;
  }

  private void read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, JsonShape> found = fields();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        if (name.indexOf(TextFile.UNDECODABLE) >= 0) {
          throw new Misfit(name, "is not text");
        }
        parser.nextToken();
        found.computeIfAbsent(name, unused -> new JsonShape()).read(parser);
      }
    } else if (token == JsonToken.START_ARRAY) {
      JsonShape elements = element();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.read(parser);
      }
    } else if (token != JsonToken.VALUE_NUMBER_INT) {
      hasText |= token == JsonToken.VALUE_STRING && parser.getTextLength() > 0;
      hasBoolean |= token.isBoolean();
      hasFraction |= token == JsonToken.VALUE_NUMBER_FLOAT;
    } else if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
      digits = Math.max(digits, parser.getDecimalValue().precision());
    } else {
      hasLong = true;
    }
  }

  void add(JsonShape other) {
    if (other.fields != null) {
      Map<String, JsonShape> own = fields();
      other.fields.forEach(
          (name, shape) -> own.computeIfAbsent(name, unused -> new JsonShape()).add(shape));
    }
    if (other.element != null) {
      element().add(other.element);
    }
    hasText |= other.hasText;
    hasBoolean |= other.hasBoolean;
    hasLong |= other.hasLong;
    hasFraction |= other.hasFraction;
    digits = Math.max(digits, other.digits);
  }

  private Map<String, JsonShape> fields() {
    if (fields == null) {
      fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    }
    return fields;
  }

  private JsonShape element() {
    if (element == null) {
      element = new JsonShape();
    }
    return element;
  }

  /** The fields of its objects, in the order of their names. */
  StructType columns(StructType known) {
    FieldNames names = new FieldNames(known, false);
    List<StructField> columns = new ArrayList<>();
    fields()
        .forEach(
            (name, shape) -> {
              int index = names.find(name);
              DataType type =
                  shape.type(index < 0 ? DataTypes.NullType : known.fields()[index].dataType());
              if (type != null) {
                columns.add(DataTypes.createStructField(name, type, true));
              }
            });
    columns.sort(Comparator.comparing(StructField::name));
    return DataTypes.createStructType(columns);
  }

  /** Null for objects without fields, which no column can hold. */
  private @Nullable DataType type(DataType known) {
    boolean hasNumber = hasLong || hasFraction || digits > 0;
    boolean isMixed =
        hasText
            || (fields == null ? 0 : 1)
                    + (element == null ? 0 : 1)
                    + (hasBoolean ? 1 : 0)
                    + (hasNumber ? 1 : 0)
                > 1;
    if (fields != null && (!isMixed || known instanceof StructType)) {
      StructType type =
          columns(known instanceof StructType ? (StructType) known : new StructType());
      return type.isEmpty() ? null : type;
    }
    if (element != null && (!isMixed || known instanceof ArrayType)) {
      DataType type =
          element.type(
              known instanceof ArrayType ? ((ArrayType) known).elementType() : DataTypes.NullType);
      return type == null ? null : DataTypes.createArrayType(type);
    }
    if (isMixed || !hasNumber) {
      return hasBoolean && !isMixed ? DataTypes.BooleanType : DataTypes.StringType;
    }
    if (hasFraction || digits > DecimalType.MAX_PRECISION()) {
      return DataTypes.DoubleType;
    }
    return digits == 0
        ? DataTypes.LongType
        : DataTypes.createDecimalType(Math.max(digits, hasLong ? LONG_DIGITS : 0), 0);
  }
}
