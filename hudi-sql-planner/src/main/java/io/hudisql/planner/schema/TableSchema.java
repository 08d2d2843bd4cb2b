package io.hudisql.planner.schema;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.planner.compat.Plans;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.error.ErrorClass;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table's columns as SQL sees them, and which of them are keys. */
public final class TableSchema implements Serializable {
  public static final String DELETE_MARKER = "_hoodie_is_deleted";

  private static final long serialVersionUID = 1L;
  private static final Cache<List<Object>, StructType> COLUMNS =
      Caffeine.newBuilder().maximumSize(200).build();

  private final Definition definition;
  private final StructType columns;
  private final List<PartitionTransform> hidden;

  /**
   * @param catalogOrder the order of columns to use if the table declares none
   */
  public TableSchema(Definition definition, List<String> catalogOrder) {
    this.definition = definition;
    Optional<String> declared = definition.settings().text(StoredSettings.COLUMNS);
    Set<String> hiddenNames = definition.hiddenPartitions().keySet();
    this.columns =
        Objects.requireNonNull(
            COLUMNS.get(
                Arrays.asList(definition.schemaJson(), declared, catalogOrder, hiddenNames),
                key -> {
                  StructType stored =
                      new StructType(
                          Arrays.stream(AvroSchemas.LINE.columns(definition).fields())
                              .filter(field -> !hiddenNames.contains(field.name()))
                              .toArray(StructField[]::new));
                  return declared.isPresent()
                      ? declare(stored, (StructType) DataType.fromJson(declared.get()))
                      : inOrder(stored.fields(), catalogOrder);
                }));
    this.hidden = PartitionTransform.of(definition, columns);
  }

  private TableSchema(Definition definition, StructType columns) {
    this.definition = definition;
    this.columns = columns;
    this.hidden = PartitionTransform.of(definition, columns);
  }

  /** The same table under its {@link AvroNames}, for what writes its files. */
  public TableSchema withStoredNames() {
    StructType stored = StorableTypes.withStoredNames(columns);
    return stored.equals(columns) ? this : new TableSchema(definition, stored);
  }

  /** The fields that Hudi's properties list, as a user would list them. */
  public List<String> declaredNames(List<String> stored) {
    return stored.stream()
        .map(
            name ->
                FieldPath.find(columns, name)
                    .filter(field -> !field.name().equalsIgnoreCase(name))
                    .map(field -> AvroNames.dotted(field.parts()))
                    .orElse(name))
        .collect(Collectors.toList());
  }

  /** Avro's schema rules. The declaration adds what Avro cannot say, wherever it still fits. */
  private static StructType declare(StructType stored, StructType declared) {
    StructField[] fields = stored.fields().clone();
    for (int i = 0; i < fields.length; i++) {
      int index = FieldPath.indexOf(declared, fields[i].name());
      if (index < 0) {
        continue;
      }
      StructField column = declared.fields()[index];
      boolean fits =
          StorableTypes.stored(column.dataType())
              .sameType(StorableTypes.stored(fields[i].dataType()));
      fields[i] =
          new StructField(
              AvroNames.isValid(column.name()) ? fields[i].name() : column.name(),
              (fits ? column : fields[i]).dataType(),
              (column.nullable() || !fits) && fields[i].nullable(),
              (fits ? column : fields[i]).metadata());
    }
    return inOrder(fields, Arrays.asList(declared.fieldNames()));
  }

  private static StructType inOrder(StructField[] fields, List<String> order) {
    List<String> names =
        order.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toList());
    return new StructType(
        Arrays.stream(fields)
            .sorted(
                Comparator.comparingLong(
                    field ->
                        Integer.toUnsignedLong(
                            names.indexOf(field.name().toLowerCase(Locale.ROOT)))))
            .toArray(StructField[]::new));
  }

  public static boolean isMetaColumn(String name) {
    return HoodieRecord.HOODIE_META_COLUMNS_WITH_OPERATION.contains(name.toLowerCase(Locale.ROOT));
  }

  public Definition definition() {
    return definition;
  }

  /** In declared order, without meta columns. CHAR and VARCHAR are strings with metadata. */
  public StructType columns() {
    return columns;
  }

  /** Those that {@code *} stands for. The others, a materialized view's bookkeeping, come last. */
  public StructType shownColumns() {
    return MaterializedViews.isOne(definition)
        ? new StructType(
            Arrays.stream(columns.fields())
                .filter(column -> isShown(column.name()))
                .toArray(StructField[]::new))
        : columns;
  }

  public boolean isShown(String column) {
    return !column.startsWith(MaterializedViews.BOOKKEEPING)
        || !MaterializedViews.isOne(definition);
  }

  /** The rows without the table's bookkeeping. */
  public LogicalPlan shown(LogicalPlan rows) {
    List<Attribute> output = Plans.output(rows);
    return output.removeIf(column -> !isShown(column.name())) ? Plans.project(output, rows) : rows;
  }

  /** The same columns in the order of the Avro schema. */
  public StructType inStoredOrder() {
    return new StructType(
        AvroSchemas.LINE
            .names(definition)
            .filter(name -> hiddenNamed(name) == null)
            .map(name -> columns.fields()[FieldPath.indexOf(columns, name)])
            .toArray(StructField[]::new));
  }

  /** The columns as other readers have them, the hidden ones last. */
  public StructType withHidden() {
    return PartitionTransform.addedTo(columns, hidden);
  }

  /** Whether these columns still mean the same in a later state of the table. */
  public boolean canRead(Definition later) {
    if (definition.hasColumnsOf(later)) {
      return true;
    }
    StructType now = new TableSchema(later, Collections.emptyList()).columns();
    return later.continues(definition)
        && isWithin(StorableTypes.stored(columns), StorableTypes.stored(now));
  }

  private static boolean isWithin(DataType earlier, DataType now) {
    if (earlier instanceof StructType && now instanceof StructType) {
      return Arrays.stream(((StructType) earlier).fields())
          .allMatch(
              field -> {
                int index = FieldPath.indexOf((StructType) now, field.name());
                return index >= 0
                    && isWithin(field.dataType(), ((StructType) now).fields()[index].dataType());
              });
    }
    if (earlier instanceof ArrayType && now instanceof ArrayType) {
      return isWithin(((ArrayType) earlier).elementType(), ((ArrayType) now).elementType());
    }
    return (earlier instanceof MapType && now instanceof MapType)
        ? isWithin(((MapType) earlier).valueType(), ((MapType) now).valueType())
        : earlier.equals(now);
  }

  public List<FieldPath> keys() {
    return find(definition.keyFields());
  }

  /** The visible ones. */
  public List<FieldPath> partitionFields() {
    List<String> names = new ArrayList<>(definition.partitionFields());
    names.removeIf(name -> hiddenNamed(name) != null);
    return find(names);
  }

  /** In the order of their folders. */
  public List<PartitionTransform> hiddenPartitions() {
    return hidden;
  }

  public @Nullable PartitionTransform hiddenNamed(String name) {
    return hidden.stream().filter(column -> column.name().equals(name)).findAny().orElse(null);
  }

  public List<FieldPath> orderingFields() {
    // Hudi 0.x recorded its default, "ts", even for tables without such a column.
    return find(
        definition.orderingFields().stream()
            .filter(name -> FieldPath.find(columns, name).isPresent())
            .collect(Collectors.toList()));
  }

  public boolean eventTime() {
    return definition.eventTime() && !orderingFields().isEmpty();
  }

  public Optional<FieldPath> deleteMarker() {
    return FieldPath.find(columns, DELETE_MARKER)
        .filter(marker -> marker.type() instanceof BooleanType);
  }

  private List<FieldPath> find(List<String> names) {
    return names.stream()
        .map(
            name ->
                FieldPath.find(columns, name)
                    .orElseThrow(
                        () ->
                            ErrorClass.HUDI_SCHEMA_MISMATCH.with(
                                definition.name(),
                                "its properties name the column " + name + ", which it lacks")))
        .collect(Collectors.toList());
  }
}
