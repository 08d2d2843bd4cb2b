package io.hudisql.spark.model;

import java.util.List;

/** A write to table t, as SQL and as its effect on a list of rows. */
interface Statement {
  String sql();

  /** SET commands to run first. */
  default List<String> settings() {
    return List.of();
  }

  /** Fills in the rows and counts, whatever constraints they break. */
  void apply(TableShape shape, List<Row> stored, Outcome outcome);

  default Outcome outcomeOn(TableShape shape, List<Row> stored) {
    Outcome outcome = new Outcome();
    apply(shape, stored, outcome);
    outcome.checkConstraints(shape);
    return outcome;
  }
}
