package io.hudisql.spark.write;

import io.hudisql.core.parquet.RowBuffer;
import io.hudisql.core.write.RowValues;
import java.util.Arrays;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Adds rows to a file that has their first columns, in the same order, and no others. */
public final class WholeRows implements RowValues {
  private final Shredder[] columns;
  private InternalRow row = InternalRow.empty();

  public WholeRows(StructType types, MessageType file) {
    columns = new Shredder[file.getFieldCount()];
    Arrays.setAll(columns, i -> Shredder.of(types.fields()[i].dataType(), file.getType(i), 0));
  }

  public RowValues of(InternalRow next) {
    row = next;
    return this;
  }

  @Override
  public void addTo(RowBuffer rows, int firstLeaf) {
    for (int i = 0, leaf = firstLeaf; i < columns.length; leaf += columns[i++].leaves) {
      columns[i].add(row, i, rows, leaf, 0, 0);
    }
  }
}
