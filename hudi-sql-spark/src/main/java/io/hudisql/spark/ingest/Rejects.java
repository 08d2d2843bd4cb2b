package io.hudisql.spark.ingest;

import io.hudisql.table.error.HudiSqlException;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** How a source describes its records, so that those that cannot be loaded can be set aside. */
public final class Rejects {
  public static final String OPTION = "rejectsTable";

  /** Where a record stands, its text, and why it cannot be read, which is NULL if it can. */
  public static final StructType RECORD =
      new StructType()
          .add("file", DataTypes.StringType)
          .add("line", DataTypes.LongType)
          .add("record", DataTypes.StringType)
          .add("error", DataTypes.StringType);

  static final int FILE = 0;
  static final int LINE = 1;
  static final int ERROR = 3;

  private Rejects() {}

  /** The table that the options name. */
  public static Optional<String> tableIn(SourceOptions options) {
    Optional<String> table = options.take(OPTION).map(String::trim);
    if (table.filter(String::isEmpty).isPresent()) {
      throw options.invalid("'" + OPTION + "' is empty");
    }
    return table;
  }

  /** A value of {@link #RECORD}. */
  public static InternalRow record(
      String file, @Nullable Long line, @Nullable String text, @Nullable String error) {
    return new GenericInternalRow(
        new Object[] {
          UTF8String.fromString(file),
          line,
          UTF8String.fromString(text),
          UTF8String.fromString(error)
        });
  }

  /** The error for one record, naming the option. */
  public static HudiSqlException advised(HudiSqlException error) {
    return error.advising(
        "To set such records aside and load the others, use the option '" + OPTION + "'.");
  }
}
