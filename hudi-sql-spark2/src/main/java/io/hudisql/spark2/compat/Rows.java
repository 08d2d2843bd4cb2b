package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection$;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Compiles projections of rows. */
public final class Rows {
  private Rows() {}

  /** The columns of {@code to}, each taken by its name and cast if need be. */
  public static UnsafeProjection converting(StructType from, StructType to) {
    return projection(
        Arrays.stream(to.fields())
            .map(column -> column(from, 0, column))
            .collect(Collectors.toList()));
  }

  /** The wanted column of a row in which {@code columns} start at {@code offset}. */
  public static Expression column(StructType columns, int offset, StructField wanted) {
    int index = columns.fieldIndex(wanted.name());
    Expression value = new BoundReference(offset + index, columns.fields()[index].dataType(), true);
    return value.dataType().sameType(wanted.dataType())
        ? value
        : Exprs.cast(value, wanted.dataType(), "UTC", false);
  }

  public static UnsafeProjection projection(List<Expression> values) {
    return UnsafeProjection$.MODULE$.create(Scala.<Expression>seq(values));
  }

  public static StructType concat(StructType left, StructType right) {
    return new StructType(
        Stream.concat(Arrays.stream(left.fields()), Arrays.stream(right.fields()))
            .toArray(StructField[]::new));
  }
}
