package io.hudisql.spark.model;

import org.jspecify.annotations.Nullable;

/** One WHEN clause. With no assignments it deletes. */
record MergeClause(Kind kind, @Nullable Expression condition, Assignments assignments) {
  enum Kind {
    MATCHED,
    NOT_MATCHED,
    NOT_MATCHED_BY_SOURCE
  }

  boolean deletes() {
    return assignments.values().isEmpty();
  }

  boolean takes(Row target, Row source) {
    return condition == null || condition.holds(target, source);
  }

  String sql() {
    String action;
    if (kind == Kind.NOT_MATCHED) {
      action = "INSERT " + assignments.asInsertLists();
    } else {
      action = deletes() ? "DELETE" : "UPDATE SET " + assignments.asSetList();
    }
    return "WHEN %s%s THEN %s"
        .formatted(
            kind.name().replace('_', ' '),
            condition == null ? "" : " AND " + condition.sql(),
            action);
  }
}
