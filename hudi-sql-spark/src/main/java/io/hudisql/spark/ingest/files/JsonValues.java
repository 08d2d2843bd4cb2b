package io.hudisql.spark.ingest.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.hudisql.planner.schema.StorableTypes;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns JSON into Catalyst's values. Each reader starts at a value's first token and ends at its
 * last.
 */
final class JsonValues {
  private final JsonFactory json;
  private final Reading reading;

  interface Fields {
    @Nullable Object[] read(JsonParser parser) throws IOException;
  }

  private interface Value {
    @Nullable Object read(JsonParser parser) throws IOException;
  }

  JsonValues(JsonFactory json, Reading reading) {
    this.json = json;
    this.reading = reading;
  }

  Fields row(@Nullable Object[] startingRow) {
    return fields(reading.declared(), startingRow, true);
  }

  private Fields fields(StructType type, @Nullable Object[] absent, boolean isRow) {
    FieldNames names = reading.namesOf(type);
    List<Value> readers =
        Arrays.stream(type.fields())
            .map(field -> nullable(field.dataType()))
            .collect(Collectors.toList());
    BitSet seen = new BitSet();
    return parser -> {
      @Nullable Object[] values = absent.clone();
      boolean hasUnknown = false;
      seen.clear();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        int index;
        try {
          index = names.require(parser.currentName());
        } catch (Misfit unknown) {
          // Such a field loses nothing, and 'mergeSchema' could give it no type.
          if (isHollow(parser)) {
            continue;
          }
          throw unknown;
        }
        parser.nextToken();
        if (index == FieldNames.NONE) {
          hasUnknown = true;
          parser.skipChildren();
          continue;
        }
        if (seen.get(index)) {
          throw names.twice(index);
        }
        seen.set(index);
        try {
          values[index] = readers.get(index).read(parser);
        } catch (Misfit misfit) {
          throw misfit.inColumn(type.fields()[index].name());
        }
      }
      if (isRow && hasUnknown && seen.isEmpty()) {
        throw names.noneFound();
      }
      return values;
    };
  }

  /** Whether the next value has only brackets, names and nulls. It reads as far as it must. */
  private static boolean isHollow(JsonParser parser) throws IOException {
    int depth = 0;
    do {
      JsonToken token = parser.nextToken();
      if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
        return false;
      }
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    } while (depth > 0);
    return true;
  }

  private Value nullable(DataType type) {
    Value value = value(type);
    return parser -> parser.currentToken() == JsonToken.VALUE_NULL ? null : value.read(parser);
  }

  private Value value(DataType type) {
    if (type instanceof StructType) {
      Fields fields = fields((StructType) type, new Object[((StructType) type).length()], false);
      return parser ->
          new GenericInternalRow(fields.read(expecting(JsonToken.START_OBJECT, parser, type)));
    }
    if (type instanceof ArrayType) {
      return array((ArrayType) type);
    }
    if (type instanceof MapType) {
      return map((MapType) type);
    }
    if (type instanceof BinaryType) {
      return parser -> expecting(JsonToken.VALUE_STRING, parser, type).getBinaryValue();
    }
    Function<String, @Nullable Object> written = reading.values().parser(type);
    if (StorableTypes.isVariant(type)) {
      return parser -> written.apply(asJson(parser));
    }
    Function<String, @Nullable Object> plain = reading.values().plain().parser(type);
    return parser ->
        parser.currentToken().isNumeric() && type instanceof NumericType
            ? plain.apply(parser.getText())
            : written.apply(text(parser));
  }

  private Value array(ArrayType type) {
    Value element = nullable(type.elementType());
    return parser -> {
      List<@Nullable Object> elements = new ArrayList<>();
      expecting(JsonToken.START_ARRAY, parser, type);
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(element.read(parser));
      }
      return new GenericArrayData(elements.toArray());
    };
  }

  private Value map(MapType type) {
    Function<String, @Nullable Object> key = reading.values().parser(type.keyType());
    Value value = nullable(type.valueType());
    return parser -> {
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      expecting(JsonToken.START_OBJECT, parser, type);
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        Object name = key.apply(parser.currentName());
        if (name == null || entries.containsKey(name)) {
          throw new Misfit(parser.currentName(), "is an empty or repeated key");
        }
        parser.nextToken();
        entries.put(name, value.read(parser));
      }
      return new ArrayBasedMapData(
          new GenericArrayData(entries.keySet().toArray()),
          new GenericArrayData(entries.values().toArray()));
    };
  }

  private JsonParser expecting(JsonToken token, JsonParser parser, DataType type)
      throws IOException {
    if (parser.currentToken() != token) {
      throw TextValues.notA(type, text(parser));
    }
    return parser;
  }

  /** An object or an array stays JSON, with its numbers as they were written. */
  private String text(JsonParser parser) throws IOException {
    return parser.currentToken().isScalarValue() ? parser.getText() : asJson(parser);
  }

  private String asJson(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = json.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          copy.writeNumber(parser.getText());
        } else {
          copy.copyCurrentEvent(parser);
        }
      } while (depth > 0 && parser.nextToken() != null);
    }
    return text.toString();
  }
}
