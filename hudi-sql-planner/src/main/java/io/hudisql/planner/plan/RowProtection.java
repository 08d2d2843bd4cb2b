package io.hudisql.planner.plan;

import io.hudisql.planner.statement.RowStatement;
import io.hudisql.table.definition.AppendOnly;
import io.hudisql.table.write.RowCounts;
import java.util.Map;

/** Holds a statement to its table's {@link AppendOnly} property. */
final class RowProtection {
  private RowProtection() {}

  /** UPDATE and DELETE have no other purpose, so no row need be read to refuse them. */
  static void beforeReading(RowStatement statement, TargetSlices slices) {
    if (statement.name().matches("UPDATE|DELETE")) {
      AppendOnly.allow(slices.snapshot().definition(), statement.name());
    }
  }

  /** An upsert, a MERGE or an overwrite passes if it only adds rows. */
  static void afterPlanning(RowStatement statement, TargetSlices slices, RowCounts counts) {
    Map<String, Long> rows = counts.byName();
    long changed =
        rows.getOrDefault("num_updated_rows", 0L) + rows.getOrDefault("num_deleted_rows", 0L);
    if (changed > 0 || !slices.dropped().isEmpty()) {
      AppendOnly.allow(slices.snapshot().definition(), statement.name());
    }
  }
}
