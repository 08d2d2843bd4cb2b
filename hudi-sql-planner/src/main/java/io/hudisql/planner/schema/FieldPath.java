package io.hudisql.planner.schema;

import io.hudisql.planner.compat.Exprs;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A column, or a field nested in structs, such as {@code address.zip}. */
public final class FieldPath implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String name;
  private final int[] ordinals;
  private final DataType[] types;

  private FieldPath(String name, int[] ordinals, DataType[] types) {
    this.name = name;
    this.ordinals = ordinals;
    this.types = types;
  }

  /** Finds a dotted name, in any letter case. */
  public static Optional<FieldPath> find(StructType schema, String dotted) {
    String[] parts = dotted.split("\\.", -1);
    int[] ordinals = new int[parts.length];
    DataType[] types = new DataType[parts.length];
    DataType parent = schema;
    for (int i = 0; i < parts.length; i++) {
      ordinals[i] = parent instanceof StructType ? indexOf((StructType) parent, parts[i]) : -1;
      if (ordinals[i] < 0) {
        return Optional.empty();
      }
      StructField field = ((StructType) parent).fields()[ordinals[i]];
      parts[i] = field.name();
      types[i] = field.dataType();
      parent = field.dataType();
    }
    return Optional.of(new FieldPath(String.join(".", parts), ordinals, types));
  }

  /** The place of a field, by its exact name or else in any letter case; -1 if it is absent. */
  public static int indexOf(StructType struct, String name) {
    if (struct.getFieldIndex(name).isDefined()) {
      return struct.fieldIndex(name);
    }
    return IntStream.range(0, struct.length())
        .filter(i -> struct.fields()[i].name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  public String name() {
    return name;
  }

  public String columnName() {
    return name.split("\\.", -1)[0];
  }

  public List<String> parts() {
    return Arrays.asList(name.split("\\.", -1));
  }

  /** The name as SQL spells it. */
  public String sql() {
    return parts().stream()
        .map(part -> part.matches("[a-zA-Z_]\\w*") ? part : "`" + part.replace("`", "``") + "`")
        .collect(Collectors.joining("."));
  }

  /** The ordinal of the top-level column. */
  public int column() {
    return ordinals[0];
  }

  public boolean isNested() {
    return ordinals.length > 1;
  }

  public DataType type() {
    return types[types.length - 1];
  }

  /** The field within a row of expressions, one for each column. */
  public Expression of(List<? extends Expression> columns) {
    Expression value = columns.get(ordinals[0]);
    for (int i = 1; i < ordinals.length; i++) {
      value = Exprs.field(value, ordinals[i]);
    }
    return value;
  }

  /** The field's value in a row whose columns start at {@code offset}. */
  public @Nullable Object get(InternalRow row, int offset) {
    InternalRow parent = row;
    for (int i = 0; ; i++) {
      int ordinal = i == 0 ? offset + ordinals[0] : ordinals[i];
      if (parent.isNullAt(ordinal)) {
        return null;
      }
      Object value = parent.get(ordinal, types[i]);
      if (i == ordinals.length - 1) {
        return value;
      }
      parent = (InternalRow) value;
    }
  }
}
