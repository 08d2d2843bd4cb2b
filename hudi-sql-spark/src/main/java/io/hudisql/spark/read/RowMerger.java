package io.hudisql.spark.read;

import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.schema.Conversions;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table's own merger, on rows with the table's columns. */
public final class RowMerger implements TableReader.Merger {
  private final TableMerger rules;
  private final Conversions.Conversion toMerger;
  private final Conversions.Conversion fromMerger;

  public RowMerger(TableSchema schema) {
    StructType columns = TableMerger.columns(schema);
    rules = new TableMerger(schema);
    toMerger = Conversions.between(schema.columns(), columns);
    fromMerger = Conversions.between(columns, schema.columns());
  }

  @Override
  public @Nullable InternalRow merge(@Nullable InternalRow stored, List<InternalRow> changes)
      throws IOException {
    BufferedRecord<InternalRow> change = null;
    for (InternalRow row : changes) {
      change = rules.then(change, rules.change((InternalRow) toMerger.apply(row)));
    }
    Objects.requireNonNull(change);
    InternalRow before = stored == null ? null : (InternalRow) toMerger.apply(stored);
    InternalRow merged = before == null ? rules.insert(change) : rules.apply(before, change);
    if (merged == null) {
      return null;
    }
    return TableMerger.isSame(merged, before) ? stored : (InternalRow) fromMerger.apply(merged);
  }
}
