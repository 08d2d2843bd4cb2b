package io.hudisql.spark.read;

import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Compares batches of one file group column by column, which is far quicker than row by row. */
public final class EqualRows {
  private static final int FIRST_STRETCH = 16;

  private EqualRows() {}

  /** Moves both past the next rows that their files share page for page, without decoding those. */
  public static void skipStored(Batches left, Batches right) {
    left.decoder().ifPresent(own -> right.decoder().ifPresent(own::skipEqual));
  }

  /** How many rows, from these two on, are surely the same in both. More of them may be. */
  public static int count(ColumnarBatch left, int leftRow, ColumnarBatch right, int rightRow) {
    int most = Math.min(left.numRows() - leftRow, right.numRows() - rightRow);
    int equal = 0;
    // In growing stretches, or each column would be compared far past another's difference.
    for (int stretch = FIRST_STRETCH; equal < most; stretch *= 2) {
      int tried = Math.min(stretch, most - equal);
      int same = tried;
      for (int column = 0; column < left.numCols(); column++) {
        same =
            count(
                left.column(column), leftRow + equal, right.column(column), rightRow + equal, same);
      }
      equal += same;
      if (same < tried) {
        break;
      }
    }
    return equal;
  }

  private static int count(
      ColumnVector left, int leftRow, ColumnVector right, int rightRow, int most) {
    if (!(left instanceof DecodedVector && right instanceof DecodedVector)) {
      // A constant is a value of the partition.
      return left instanceof ConstantColumnVector && right instanceof ConstantColumnVector
          ? most
          : 0;
    }
    int same =
        ((DecodedVector) left)
            .values.agreeing(leftRow, ((DecodedVector) right).values, rightRow, most);
    int fields = left.dataType() instanceof StructType ? ((StructType) left.dataType()).size() : 0;
    for (int field = 0; field < fields; field++) {
      same = count(left.getChild(field), leftRow, right.getChild(field), rightRow, same);
    }
    return same;
  }
}
