package io.hudisql.spark.ingest.debezium;

import io.hudisql.spark.ingest.Rejects;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The row of a decoded event: the table's columns, and then these. */
enum EventColumns {
  /** Debezium's letter. A snapshot's row counts as created, and a tombstone as a delete. */
  OPERATION(DataTypes.ByteType),
  /** Which half of a change of key it is, as {@link KeyChanges} says; NULL if it is none. */
  MOVE(DataTypes.ByteType),
  /** Tables store it, in {@link StaleKeys}. NULL if a bad event has no key that can be read. */
  KEY_HASH(DataTypes.LongType),
  PARTITION(DataTypes.IntegerType),
  OFFSET(DataTypes.LongType),
  SENT(DataTypes.LongType),
  /** Those of its {@link LogPlace}. */
  ADDRESS(DataTypes.LongType),
  TIME(DataTypes.LongType),
  /** The furthest place in the log so far. It orders partitions, and never contradicts offsets. */
  REACHED_COMMIT(DataTypes.LongType),
  REACHED_ADDRESS(DataTypes.LongType),
  /** The bits of the columns that had a {@link Placeholder}; NULL if none had. */
  LEFT_OUT(DataTypes.BinaryType),
  /** NULL unless records are described for the table of rejects. */
  RECORD(Rejects.RECORD);

  static final byte CREATE = 'c';
  static final byte UPDATE = 'u';
  static final byte DELETE = 'd';

  /** Of the table's columns it has at most the key. */
  static final byte BAD = 'x';

  @SuppressWarnings("ImmutableEnumChecker") // Spark's types are immutable.
  private final DataType type;

  EventColumns(DataType type) {
    this.type = type;
  }

  static StructType after(StructType columns) {
    StructType all = columns;
    for (EventColumns column : values()) {
      all = all.add(column.name(), column.type);
    }
    return all;
  }

  /** Its index in a row with so many of the table's columns. */
  @SuppressWarnings("EnumOrdinal") // The rows are never stored.
  int after(int width) {
    return width + ordinal();
  }
}
