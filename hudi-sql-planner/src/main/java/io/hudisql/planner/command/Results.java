package io.hudisql.planner.command;

import io.hudisql.table.write.RowCounts;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The rows that commands return. */
public final class Results {
  private Results() {}

  public static StructType countColumns() {
    return new StructType(
        RowCounts.NONE.byName().keySet().stream()
            .map(name -> DataTypes.createStructField(name, DataTypes.LongType, false))
            .toArray(StructField[]::new));
  }

  /** A result of one row. */
  public static List<Row> row(@Nullable Object... values) {
    return Collections.singletonList(RowFactory.create(values));
  }

  /** A result in the columns of {@link #countColumns}. */
  public static List<Row> counts(RowCounts counts) {
    return row(counts.byName().values().toArray());
  }
}
