package io.hudisql.planner.schema;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.keys.PartitionPaths;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Maps a row to its partition's path, and a path back to the values that it stands for. */
public final class Partitioning implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String UTC = "UTC";

  private final TableSchema schema;
  private final List<FieldPath> fields;
  private final List<PartitionTransform> hidden;
  private final List<String> levels;
  private final PartitionPaths paths;
  private final boolean generated;
  private transient @Nullable TableKeyGenerator generator;

  public Partitioning(TableSchema schema) {
    this.schema = schema;
    this.fields = schema.partitionFields();
    this.hidden = schema.hiddenPartitions();
    this.levels = schema.definition().partitionFields();
    this.paths = new PartitionPaths(schema.definition());
    this.generated = !fields.isEmpty() && !KeyGenerators.isPlain(schema.definition());
  }

  /** The visible ones. */
  public List<FieldPath> fields() {
    return fields;
  }

  public List<PartitionTransform> hidden() {
    return hidden;
  }

  /** The fields that a row's path depends on. */
  public List<FieldPath> inputs() {
    Map<String, FieldPath> inputs = new LinkedHashMap<>();
    Stream.concat(fields.stream(), hidden.stream().map(PartitionTransform::source))
        .forEach(field -> inputs.putIfAbsent(field.name(), field));
    return new ArrayList<>(inputs.values());
  }

  /** How many partition columns there are, the hidden ones included. */
  public int size() {
    return levels.size();
  }

  /** A row's value in one of them: the visible ones come first, and then the hidden ones. */
  public @Nullable Object valueIn(InternalRow row, int offset, int column) {
    if (column < fields.size()) {
      return fields.get(column).get(row, offset);
    }
    return hidden.get(column - fields.size()).valueIn(row, offset);
  }

  /** The text that a path has for each hidden column; none if it does not give them. */
  public Map<PartitionTransform, @Nullable String> hiddenTextsOf(String path) {
    Map<PartitionTransform, @Nullable String> byColumn = new HashMap<>();
    paths
        .decode(path)
        .ifPresent(
            texts ->
                hidden.forEach(
                    column -> byColumn.put(column, texts.get(levels.indexOf(column.name())))));
    return byColumn;
  }

  /** See {@link PartitionPaths#keyScope}. */
  public String keyScope(String path) {
    return paths.keyScope(path);
  }

  /** The place among the folders of a path. */
  private int levelOf(FieldPath field) {
    List<String> visible = new ArrayList<>(levels);
    hidden.forEach(column -> visible.remove(column.name()));
    return levels.indexOf(visible.get(fields.indexOf(field)));
  }

  /** Whether a key generator derives the path, so that many values may share one partition. */
  public boolean isGenerated() {
    return generated;
  }

  /** The columns whose values can be taken from the path. */
  public List<FieldPath> columnsInPath() {
    Definition table = schema.definition();
    boolean onlyInPath = table.config().shouldDropPartitionColumns();
    // Other writers spell a timestamp in their own zone, or as a number.
    return fields.stream()
        .filter(
            field ->
                onlyInPath
                    || (!generated
                        && !field.isNested()
                        && !(field.type() instanceof BinaryType)
                        && (table.createdHere() || !StorableTypes.isTimestamp(field.type()))))
        .collect(Collectors.toList());
  }

  /** The values of {@link #columnsInPath}, by name; nothing if this path does not give them. */
  public Optional<Map<String, @Nullable Object>> valuesOf(String path) {
    Optional<List<@Nullable String>> texts = paths.decode(path);
    if (!texts.isPresent()) {
      return Optional.empty();
    }
    Map<String, @Nullable Object> values = new HashMap<>();
    for (FieldPath column : columnsInPath()) {
      String text = texts.get().get(levelOf(column));
      Object value =
          text == null
              ? null
              : Exprs.cast(Exprs.text(text), column.type(), UTC, false).eval(InternalRow.empty());
      // Hudi before 0.12 filed NULL under "default", which is also a string that a row may hold.
      if (text != null
          && (value == null
              || (text.equals("default")
                  && !schema.definition().createdHere()
                  && !schema.definition().config().shouldDropPartitionColumns()))) {
        return Optional.empty();
      }
      // Before 1583, Spark 2 reads a date by another calendar than the one that Hudi spells it in.
      if (text != null
          && value != null
          && column.type() instanceof DateType
          && text.compareTo("1583") < 0
          && !text.equals(text(value, column.type()))) {
        return Optional.empty();
      }
      // Hudi files '' with NULL, which a column may not allow.
      boolean isEmptyText =
          text == null
              && column.type() instanceof StringType
              && !schema.columns().fields()[column.column()].nullable();
      values.put(column.name(), isEmptyText ? UTF8String.EMPTY_UTF8 : value);
    }
    return Optional.of(values);
  }

  /** The path for a row whose columns start at {@code offset}. */
  public String pathOf(InternalRow row, int offset) {
    if (generated) {
      if (generator == null) {
        generator = new TableKeyGenerator(schema);
      }
      return paths.checked(generator.pathOf(row, offset));
    }
    List<@Nullable String> texts = new ArrayList<>();
    for (FieldPath field : fields) {
      Object value = field.get(row, offset);
      if (value != null
          && StorableTypes.isTimestamp(field.type())
          && !schema.definition().createdHere()) {
        throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
            schema.definition().name(),
            "the timestamp partition column " + field.name(),
            "place new rows by: Hudi's writers spell it as a number or as text in their own time zone, and do not record which");
      }
      texts.add(value == null ? null : text(value, field.type()));
    }
    for (PartitionTransform column : hidden) {
      Object value = column.valueIn(row, offset);
      texts.add(levels.indexOf(column.name()), value == null ? null : text(value, column.type()));
    }
    return paths.encode(texts);
  }

  /** Timestamps are spelled in UTC, so that the path does not depend on a session's zone. */
  private static String text(Object value, DataType type) {
    return type instanceof TimestampType
        ? Exprs.cast(Exprs.literal(value, type), DataTypes.StringType, UTC, false)
            .eval(InternalRow.empty())
            .toString()
        : KeyGenerators.text(value, type);
  }

  /** Whether a path can give back every value of the type. */
  public static boolean canHold(DataType type) {
    return StorableTypes.isScalar(type)
        && !(type instanceof BinaryType)
        && (type instanceof TimestampType || !StorableTypes.isTimestamp(type));
  }
}
