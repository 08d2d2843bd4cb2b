package io.hudisql.planner.schema;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.table.definition.AvroNames;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A column, or a field nested in structs, such as {@code address.zip}. */
public final class FieldPath implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<String> parts;
  private final String name;
  private final int[] ordinals;
  private final DataType[] types;

  private FieldPath(List<String> parts, int[] ordinals, DataType[] types) {
    this.parts = parts;
    this.name = parts.size() == 1 ? parts.get(0) : AvroNames.dotted(parts);
    this.ordinals = ordinals;
    this.types = types;
  }

  /** Finds a dotted name, or else the column that has all of it for its name. */
  public static Optional<FieldPath> find(StructType schema, String dotted) {
    Optional<FieldPath> found = find(schema, AvroNames.parts(dotted));
    return found.isPresent() ? found : find(schema, Collections.singletonList(dotted));
  }

  /** Finds each part as {@link #indexOf} does. */
  public static Optional<FieldPath> find(StructType schema, List<String> given) {
    List<String> parts = new ArrayList<>();
    int[] ordinals = new int[given.size()];
    DataType[] types = new DataType[ordinals.length];
    DataType parent = schema;
    for (int i = 0; i < ordinals.length; i++) {
      ordinals[i] = parent instanceof StructType ? indexOf((StructType) parent, given.get(i)) : -1;
      if (ordinals[i] < 0) {
        return Optional.empty();
      }
      StructField field = ((StructType) parent).fields()[ordinals[i]];
      parts.add(field.name());
      types[i] = field.dataType();
      parent = field.dataType();
    }
    return Optional.of(new FieldPath(parts, ordinals, types));
  }

  /**
   * The place of a field, by its exact name, or else in any letter case, or else by its {@link
   * AvroNames stored name}; -1 if it is absent.
   */
  public static int indexOf(StructType struct, String name) {
    if (struct.getFieldIndex(name).isDefined()) {
      return struct.fieldIndex(name);
    }
    String stored = AvroNames.of(name);
    UnaryOperator<String> spelling =
        AvroNames.mayBeMade(stored) ? AvroNames::of : UnaryOperator.identity();
    return IntStream.range(0, struct.length())
        .filter(i -> spelling.apply(struct.fields()[i].name()).equalsIgnoreCase(stored))
        .findFirst()
        .orElse(-1);
  }

  /** A column's name as it is; a nested field's with dots, and backticks where it needs them. */
  public String name() {
    return name;
  }

  /** As files, statistics and Hudi's properties have it. */
  public String storedName() {
    return AvroNames.of(parts);
  }

  public String columnName() {
    return parts.get(0);
  }

  public List<String> parts() {
    return Collections.unmodifiableList(parts);
  }

  /** The name as SQL spells it. */
  public String sql() {
    return parts.stream().map(FieldPath::quoted).collect(Collectors.joining("."));
  }

  public static String quoted(String name) {
    return name.matches("[a-zA-Z_]\\w*") ? name : backticked(name);
  }

  public static String backticked(String name) {
    return "`" + name.replace("`", "``") + "`";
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
      Object value = valueOf(parent, ordinal, types[i]);
      if (i == ordinals.length - 1) {
        return value;
      }
      parent = (InternalRow) value;
    }
  }

  /** Spark's general getter works the type out anew for each row, so the usual ones bypass it. */
  private static Object valueOf(InternalRow row, int ordinal, DataType type) {
    if (type instanceof LongType) {
      return row.getLong(ordinal);
    }
    if (type instanceof IntegerType || type instanceof DateType) {
      return row.getInt(ordinal);
    }
    return type instanceof StringType ? row.getUTF8String(ordinal) : row.get(ordinal, type);
  }
}
