package io.hudisql.spark.conformance;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of a case, with what the lines under it expect. Filled in by {@link CaseFile}. */
final class Step {
  final String sql;

  /** The file and line, for messages. */
  final String origin;

  @Nullable List<String> rows;
  @Nullable String errorPattern;
  @Nullable String rowsPattern;
  @Nullable String variable;

  Step(String sql, String origin) {
    this.sql = sql;
    this.origin = origin;
  }

  void expectRow(String row) {
    if (rows == null) {
      rows = new ArrayList<>();
    }
    if (!row.equals("(none)")) {
      rows.add(row);
    }
  }
}
