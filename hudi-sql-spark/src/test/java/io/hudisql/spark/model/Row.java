package io.hudisql.spark.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An immutable row of the one schema that every table here has. Structs and maps are Maps. */
record Row(Map<String, @Nullable Object> values) {
  static final String SCHEMA =
      "id INT, ts INT, v INT, note STRING,"
          + " who STRUCT<name: STRING, home: STRUCT<city: STRING, zip: INT>>,"
          + " tags ARRAY<STRING>, scores MAP<STRING, INT>, p STRING";
  static final List<String> COLUMNS =
      List.of("id", "ts", "v", "note", "who", "tags", "scores", "p");
  static final Row ALL_NULL = new Row(nullFields(COLUMNS));

  private static final Map<String, List<String>> STRUCT_FIELDS =
      Map.of("who", List.of("name", "home"), "home", List.of("city", "zip"));
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The value at a dotted path. A field of a NULL struct is NULL. */
  @Nullable Object get(String path) {
    Object value = values;
    for (String name : path.split("\\.", -1)) {
      value = value == null ? null : ((Map<?, ?>) value).get(name);
    }
    return value;
  }

  /** As in Spark, setting a field of a NULL struct makes a struct whose other fields are NULL. */
  Row with(String path, @Nullable Object value) {
    return new Row(with(values, List.of(path.split("\\.", -1)), value));
  }

  private static Map<String, @Nullable Object> with(
      Map<?, ?> struct, List<String> path, @Nullable Object value) {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    struct.forEach((name, field) -> copy.put((String) name, field));
    String name = path.get(0);
    if (path.size() == 1) {
      copy.put(name, value);
    } else {
      Map<?, ?> inner =
          copy.get(name) instanceof Map<?, ?> stored ? stored : nullFields(STRUCT_FIELDS.get(name));
      copy.put(name, with(inner, path.subList(1, path.size()), value));
    }
    return copy;
  }

  /** Whether this event replaces another. A tie goes to this one. */
  boolean isAtLeastAsNewAs(Row other) {
    return (Integer) get("ts") >= (Integer) other.get("ts");
  }

  static Row newer(Row earlier, Row later) {
    return later.isAtLeastAsNewAs(earlier) ? later : earlier;
  }

  /** The row as spark-sql prints it, which for these nested values is JSON. */
  String printed() {
    return values.values().stream()
        .map(value -> value == null ? "NULL" : value instanceof String text ? text : json(value))
        .collect(Collectors.joining("|"));
  }

  /** A query that yields the rows in order. Spark reads JSON far faster than nested literals. */
  static String query(List<Row> rows) {
    return rows.stream()
        .map(row -> "('" + json(row.values) + "')")
        .collect(
            Collectors.joining(
                ",\n  ",
                "SELECT r.* FROM (SELECT from_json(col1, '" + SCHEMA + "') AS r FROM VALUES\n  ",
                ")"));
  }

  private static String json(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (JsonProcessingException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static Map<String, @Nullable Object> nullFields(List<String> names) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    names.forEach(name -> fields.put(name, null));
    return fields;
  }
}
