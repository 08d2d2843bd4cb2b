package io.hudisql.spark.upkeep;

import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.snapshot.Slice;
import org.apache.hudi.internal.schema.Types;

/**
 * Finds the base files from before a change inside a struct, array or map. Hudi's vectorized reader
 * refuses them, as it does in a table that Hudi has altered.
 */
final class ReshapedColumns {
  private ReshapedColumns() {}

  static boolean areIn(Snapshot snapshot, Slice slice) {
    ColumnHistory history = snapshot.definition().history();
    if (history.isEmpty() || !slice.base().isPresent()) {
      return false;
    }
    for (Types.Field stored : history.columnsAt(slice.base().get().instant()).fields()) {
      Types.Field now = history.columns().field(stored.fieldId());
      if (now != null && now.type().isNestedType() && !now.type().equals(stored.type())) {
        return true;
      }
    }
    return false;
  }
}
