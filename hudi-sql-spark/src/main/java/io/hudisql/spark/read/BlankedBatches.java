package io.hudisql.spark.read;

import io.hudisql.planner.schema.FieldPath;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** A base file's rows with NULL in all but a few columns, and the position that ends them. */
final class BlankedBatches implements Batches {
  private final Batches file;
  private final int[] ordinals;
  private final ColumnVector[] vectors;

  BlankedBatches(ParquetSource source, StructType columns, List<String> read, int batchRows)
      throws IOException {
    StructType few =
        new StructType(read.stream().distinct().map(columns::apply).toArray(StructField[]::new))
            .add(ParquetSource.POSITION);
    ordinals =
        Arrays.stream(few.fieldNames())
            .mapToInt(name -> FieldPath.indexOf(columns, name))
            .toArray();
    vectors = Arrays.copyOf(blanks(columns, batchRows), columns.length(), ColumnVector[].class);
    file = source.read(few, source.rowGroups(), Sieve.NONE, batchRows);
  }

  /** NULLs, and room for the positions. */
  static OnHeapColumnVector[] blanks(StructType columns, int rows) {
    OnHeapColumnVector[] blanks = OnHeapColumnVector.allocateColumns(rows, columns.asNullable());
    for (int column = 0; column < blanks.length - 1; column++) {
      blanks[column].putNulls(0, rows);
    }
    return blanks;
  }

  @Override
  public @Nullable ColumnarBatch next() throws IOException {
    ColumnarBatch batch = file.next();
    if (batch == null) {
      return null;
    }
    for (int i = 0; i < ordinals.length; i++) {
      vectors[ordinals[i]] = batch.column(i);
    }
    return new ColumnarBatch(vectors, batch.numRows());
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
