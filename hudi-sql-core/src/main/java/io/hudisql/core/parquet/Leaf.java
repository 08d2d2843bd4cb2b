package io.hudisql.core.parquet;

import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** What encoding needs to know about one leaf column. */
final class Leaf {
  /** The {@link #width} of BINARY. */
  static final int VARIABLE_WIDTH = 0;

  final ColumnPath path;
  final PrimitiveType type;
  final int maxRepetition;
  final int maxDefinition;

  /** Bytes per value in memory, where a boolean takes a whole byte. */
  final int width;

  final ValueOrder order;

  Leaf(ColumnDescriptor column) {
    path = ColumnPath.get(column.getPath());
    type = column.getPrimitiveType();
    maxRepetition = column.getMaxRepetitionLevel();
    maxDefinition = column.getMaxDefinitionLevel();
    width = widthOf(type);
    order = ValueOrder.of(type);
  }

  static List<Leaf> allOf(MessageType schema) {
    List<Leaf> leaves = new ArrayList<>();
    for (ColumnDescriptor column : schema.getColumns()) {
      leaves.add(new Leaf(column));
    }
    return leaves;
  }

  boolean isBoolean() {
    return type.getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN;
  }

  boolean isFloatingPoint() {
    return order == ValueOrder.FLOAT || order == ValueOrder.DOUBLE;
  }

  void requireTopLevelBinary() {
    if (path.size() != 1 || maxRepetition > 0 || width != VARIABLE_WIDTH) {
      throw new IllegalArgumentException("Column " + this + " is not a top-level BINARY column");
    }
  }

  /** Statistics from PLAIN bounds, which are null if the entries have no value. */
  Statistics<?> statistics(byte @Nullable [] min, byte @Nullable [] max, long nullCount) {
    Statistics<?> statistics = Statistics.createStats(type);
    if (min != null && max != null) {
      statistics.setMinMaxFromBytes(min, max);
    }
    statistics.incrementNumNulls(nullCount);
    return statistics;
  }

  @Override
  public String toString() {
    return path.toDotString();
  }

  private static int widthOf(PrimitiveType type) {
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN:
        return 1;
      case INT32:
      case FLOAT:
        return Integer.BYTES;
      case INT64:
      case DOUBLE:
        return Long.BYTES;
      case INT96:
        return 12;
      case FIXED_LEN_BYTE_ARRAY:
        return type.getTypeLength();
      default:
        return VARIABLE_WIDTH;
    }
  }
}
