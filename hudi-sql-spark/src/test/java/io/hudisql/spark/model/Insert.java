package io.hudisql.spark.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** INSERT INTO: an append, or an upsert where the table has an ordering field. */
record Insert(List<Row> source) implements Statement {
  @Override
  public String sql() {
    return "INSERT INTO t " + Row.query(source);
  }

  @Override
  public void apply(TableShape shape, List<Row> stored, Outcome outcome) {
    // Even a row that would lose is refused for its NULL.
    outcome.refuseNulls(shape, source);
    if (!shape.isOrdered()) {
      outcome.rows.addAll(stored);
      outcome.rows.addAll(source);
      outcome.inserted = source.size();
    } else if (outcome.errors.isEmpty()) {
      upsert(shape, stored, outcome);
    }
  }

  private void upsert(TableShape shape, List<Row> stored, Outcome outcome) {
    Map<List<?>, Row> newest = new LinkedHashMap<>();
    for (Row row : source) {
      newest.merge(shape.keyOf(row), row, Row::newer);
    }
    outcome.skipped = source.size() - newest.size();

    Map<List<?>, Row> table = new LinkedHashMap<>();
    stored.forEach(row -> table.put(shape.keyOf(row), row));
    newest.forEach(
        (key, row) -> {
          Row old = table.get(key);
          if (old == null) {
            outcome.inserted++;
          } else if (row.isAtLeastAsNewAs(old)) {
            outcome.updated++;
          } else {
            outcome.skipped++;
          }
          table.merge(key, row, Row::newer);
        });
    outcome.rows.addAll(table.values());
  }
}
