package io.hudisql.core.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/** Gives a footer's FLOAT and DOUBLE bounds the form in which no reader can take them amiss. */
final class FloatBounds {
  private FloatBounds() {}

  static void conform(FileMetaData footer) {
    for (RowGroup rowGroup : footer.getRow_groups()) {
      for (ColumnChunk chunk : rowGroup.getColumns()) {
        ColumnMetaData column = chunk.getMeta_data();
        if ((column.getType() == Type.FLOAT || column.getType() == Type.DOUBLE)
            && column.isSetStatistics()
            && column.getStatistics().isSetMax_value()) {
          column.setStatistics(conformed(column.getStatistics()));
        }
      }
    }
  }

  /** Engines disagree on where NaN sorts, so it leaves no bounds. A zero stands for both zeros. */
  private static Statistics conformed(Statistics exact) {
    Statistics safe = new Statistics().setNull_count(exact.getNull_count());
    if (Double.isNaN(valueOf(exact.getMax_value()))) {
      return safe;
    }
    byte[] min = withZeroSigned(exact.getMin_value(), 0x80);
    byte[] max = withZeroSigned(exact.getMax_value(), 0);
    return safe.setMin(min).setMin_value(min).setMax(max).setMax_value(max);
  }

  private static byte[] withZeroSigned(byte[] bound, int signByte) {
    byte[] signed = bound.clone();
    if (valueOf(bound) == 0) {
      signed[signed.length - 1] = (byte) signByte;
    }
    return signed;
  }

  private static double valueOf(byte[] bound) {
    ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
    return bound.length == Float.BYTES ? bytes.getFloat() : bytes.getDouble();
  }
}
