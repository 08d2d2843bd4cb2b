package io.hudisql.spark.compat;

import io.hudisql.core.error.ErrorClass;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A new table's columns as we keep them: VARCHAR is a string with metadata. */
public final class ColumnTypes {
  /** Where Spark 2.4's parser notes a type that holds CHAR or VARCHAR. */
  private static final String AS_WRITTEN = "HIVE_TYPE_STRING";

  /** Where later releases keep it. */
  private static final String AS_KEPT = "__CHAR_VARCHAR_TYPE_STRING";

  private ColumnTypes() {}

  public static StructType declared(StructType columns, String statement) {
    return new StructType(
        Arrays.stream(columns.fields())
            .map(column -> column(column, column.nullable(), AS_WRITTEN))
            .toArray(StructField[]::new));
  }

  /**
   * A query's columns keep their comments and lengths, but not what holds only in their own table.
   */
  public static StructType ofQuery(LogicalPlan query) {
    return new StructType(
        Arrays.stream(query.schema().asNullable().fields())
            .map(column -> column(column, true, AS_KEPT))
            .toArray(StructField[]::new));
  }

  private static StructField column(StructField column, boolean nullable, String typeKey) {
    MetadataBuilder metadata = new MetadataBuilder();
    Scala.optional(column.getComment())
        .ifPresent(comment -> metadata.putString("comment", comment));
    if (column.metadata().contains(typeKey)) {
      String type = column.metadata().getString(typeKey);
      if (!type.matches("varchar\\(\\d+\\)")) {
        throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
            "Column " + column.name() + " of type " + type,
            "Use STRING in place of CHAR, and of a nested VARCHAR");
      }
      metadata.putString(AS_KEPT, type);
    }
    return new StructField(column.name(), column.dataType(), nullable, metadata.build());
  }

  /** As in SQL, only spaces may be cut off a value that is too long. */
  static Expression withLengthCheck(Expression value, StructField column) {
    if (!column.metadata().contains(AS_KEPT)) {
      return value;
    }
    int length = Integer.parseInt(column.metadata().getString(AS_KEPT).replaceAll("\\D", ""));
    String name = column.name();
    return new Computed(Scala.seqOf(value), DataTypes.StringType, new WithinLength(name, length));
  }

  private static final class WithinLength implements Computed.Body {
    private static final long serialVersionUID = 1L;

    private final String column;
    private final int length;

    WithinLength(String column, int length) {
      this.column = column;
      this.length = length;
    }

    @Override
    public @Nullable Object apply(InternalRow arguments) {
      UTF8String text = arguments.getUTF8String(0);
      if (text != null && text.trimRight().numChars() > length) {
        throw new IllegalArgumentException(
            "[EXCEED_LIMIT_LENGTH] A value for "
                + column
                + " exceeds its length of "
                + length
                + ".");
      }
      return text == null ? null : text.substring(0, length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof WithinLength && column.equals(((WithinLength) other).column);
    }

    @Override
    public int hashCode() {
      return column.hashCode();
    }
  }
}
