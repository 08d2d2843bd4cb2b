package io.hudisql.spark.model;

import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a statement must do to a table. A {@link Statement} fills it in. */
final class Outcome {
  /** The table afterwards, if there are no errors. */
  final List<Row> rows = new ArrayList<>();

  /** Every rule that the statement breaks. It must fail with one of them. */
  final Set<ErrorClass> errors = EnumSet.noneOf(ErrorClass.class);

  int updated;
  int deleted;
  int inserted;

  /** Rows that lost to a newer one and would otherwise have changed the table. */
  int skipped;

  /** Losses that may be counted too: of a row that no clause wanted, or of one row twice. */
  int arguablySkipped;

  /** An overwrite drops files unread, so it need not count their rows, and always commits. */
  boolean overwrites;

  int affected() {
    return updated + deleted + inserted;
  }

  boolean matchesNothing() {
    return !overwrites && affected() + skipped + arguablySkipped == 0;
  }

  /** Records the NULLs among {@code candidates} that a table of this shape refuses. */
  void refuseNulls(TableShape shape, List<Row> candidates) {
    if (shape.isKeyed() && candidates.stream().anyMatch(row -> row.get("id") == null)) {
      errors.add(ErrorClass.HUDI_NULL_KEY);
    }
    if (shape.isOrdered() && candidates.stream().anyMatch(row -> row.get("ts") == null)) {
      errors.add(ErrorClass.HUDI_NULL_VALUE);
    }
  }

  /** Constraints are judged on the table as the statement would leave it. */
  void checkConstraints(TableShape shape) {
    refuseNulls(shape, rows);
    if (shape.isKeyed() && rows.stream().map(shape::keyOf).distinct().count() < rows.size()) {
      errors.add(ErrorClass.HUDI_DUPLICATE_KEY);
    }
  }
}
