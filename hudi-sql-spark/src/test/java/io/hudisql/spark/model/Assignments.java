package io.hudisql.spark.model;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** New values by column or nested field. A star takes every column from the source. */
record Assignments(Map<String, Expression> values, boolean isStar) {
  static final Assignments NONE = new Assignments(Map.of(), false);

  static Assignments star() {
    Map<String, Expression> values = new LinkedHashMap<>();
    Row.COLUMNS.forEach(column -> values.put(column, Expression.source(column)));
    return new Assignments(values, true);
  }

  Assignments with(String path, Expression value) {
    Map<String, Expression> copy = new LinkedHashMap<>(values);
    copy.put(path, value);
    return new Assignments(copy, false);
  }

  /** Every expression sees the old row. */
  Row applyTo(Row target, Row source) {
    Row result = target;
    for (Map.Entry<String, Expression> entry : values.entrySet()) {
      result = result.with(entry.getKey(), entry.getValue().evaluate(target, source));
    }
    return result;
  }

  boolean readsTarget() {
    return values.values().stream().anyMatch(Expression::readsTarget);
  }

  String asSetList() {
    return isStar
        ? "*"
        : values.entrySet().stream()
            .map(entry -> entry.getKey() + " = " + entry.getValue().sql())
            .collect(Collectors.joining(", "));
  }

  String asInsertLists() {
    return isStar
        ? "*"
        : "(%s) VALUES (%s)"
            .formatted(
                String.join(", ", values.keySet()),
                values.values().stream().map(Expression::sql).collect(Collectors.joining(", ")));
  }
}
