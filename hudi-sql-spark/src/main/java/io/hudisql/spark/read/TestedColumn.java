package io.hudisql.spark.read;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.table.definition.AvroNames;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The column, or the field within structs, that an expression is. */
public final class TestedColumn implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String[] names;
  private final String storedName;
  private final DataType type;

  private TestedColumn(String[] names, DataType type) {
    this.names = names;
    this.storedName = AvroNames.of(Arrays.asList(names));
    this.type = type;
  }

  /** Looks through casts that change no value. */
  public static Optional<TestedColumn> of(Expression expression) {
    Expression column = Exprs.bare(expression);
    Deque<String> names = new ArrayDeque<>();
    Expression part = column;
    for (; part instanceof GetStructField; part = ((GetStructField) part).child()) {
      GetStructField field = (GetStructField) part;
      names.addFirst(field.childSchema().fields()[field.ordinal()].name());
    }
    if (!(part instanceof Attribute)) {
      return Optional.empty();
    }
    names.addFirst(((Attribute) part).name());
    return Optional.of(new TestedColumn(names.toArray(new String[0]), column.dataType()));
  }

  /** As statistics name it. */
  public String storedName() {
    return storedName;
  }

  public DataType type() {
    return type;
  }

  /** The ordinal of the top-level column among these; -1 if it is none of them. */
  int ordinalIn(StructType columns) {
    return FieldPath.indexOf(columns, names[0]);
  }

  /** Finds it in a tree of the same shape as these columns. */
  <T> Optional<T> find(
      StructType columns, IntFunction<T> columnAt, BiFunction<T, Integer, T> fieldAt) {
    DataType parent = columns;
    T found = null;
    for (String name : names) {
      int ordinal =
          parent instanceof StructType ? FieldPath.indexOf((StructType) parent, name) : -1;
      if (ordinal < 0) {
        return Optional.empty();
      }
      found = found == null ? columnAt.apply(ordinal) : fieldAt.apply(found, ordinal);
      parent = ((StructType) parent).fields()[ordinal].dataType();
    }
    return Optional.ofNullable(found);
  }
}
