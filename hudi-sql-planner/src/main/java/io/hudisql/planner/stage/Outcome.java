package io.hudisql.planner.stage;

import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What the expression payload has decided for one joined row. */
public enum Outcome {
  /** No clause applies. */
  KEEP,
  /** The source row lost to a newer one. */
  SKIP,
  DELETE,
  UPDATE,
  /** An update that lowers the ordering value, which a log cannot say. */
  UPDATE_TO_OLDER,
  /** An update of the key or the partition. */
  MOVE,
  /** A move between hidden partitions, of a row whose key the join has looked for everywhere. */
  MOVE_ABSENT,
  /** An insert whose key the join has shown to be absent from the table. */
  INSERT_ABSENT,
  INSERT;

  /** The payload's columns before the row's values, by ordinal. */
  public static final int OUTCOME = 0;

  public static final int SLICE = 1;
  public static final int POSITION = 2;
  public static final int SOURCE_ROW = 3;
  public static final int STORED_KEY = 4;
  public static final int FIRST_VALUE = 5;

  private static final Outcome[] ALL = values();

  /** The payload's columns, which end in these values. */
  public static StructType columnsWith(StructType values) {
    StructType all =
        new StructType()
            .add("outcome", DataTypes.IntegerType)
            .add("slice", DataTypes.IntegerType)
            .add("position", DataTypes.LongType)
            .add("source_row", DataTypes.LongType)
            .add("stored_key", DataTypes.StringType);
    for (StructField value : values.fields()) {
      all = all.add(value);
    }
    return all;
  }

  @SuppressWarnings("EnumOrdinal") // The number lives only within one statement.
  public int code() {
    return ordinal();
  }

  static Outcome of(int code) {
    return ALL[code];
  }
}
