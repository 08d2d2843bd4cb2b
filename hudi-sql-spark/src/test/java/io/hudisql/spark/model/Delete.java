package io.hudisql.spark.model;

import java.util.List;

/** DELETE, which leaves the rows for which its condition is false or NULL. */
record Delete(Expression condition) implements Statement {
  @Override
  public String sql() {
    return "DELETE FROM t WHERE " + condition.sql();
  }

  @Override
  public void apply(TableShape shape, List<Row> stored, Outcome outcome) {
    stored.stream().filter(row -> !condition.holds(row, Row.ALL_NULL)).forEach(outcome.rows::add);
    outcome.deleted = stored.size() - outcome.rows.size();
  }
}
