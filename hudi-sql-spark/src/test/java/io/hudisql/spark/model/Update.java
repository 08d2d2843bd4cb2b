package io.hudisql.spark.model;

import java.util.List;

/** UPDATE, which applies even where it lowers the ordering value. */
record Update(Assignments assignments, Expression condition) implements Statement {
  @Override
  public String sql() {
    return "UPDATE t SET " + assignments.asSetList() + " WHERE " + condition.sql();
  }

  @Override
  public void apply(TableShape shape, List<Row> stored, Outcome outcome) {
    for (Row row : stored) {
      if (condition.holds(row, Row.ALL_NULL)) {
        outcome.rows.add(assignments.applyTo(row, Row.ALL_NULL));
        outcome.updated++;
      } else {
        outcome.rows.add(row);
      }
    }
  }
}
