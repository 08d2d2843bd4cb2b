package io.hudisql.planner.stage;

import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.keys.Buckets;
import io.hudisql.table.snapshot.TableSnapshot;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What tasks need to turn the payload's rows into changes. */
public final class ChangeFormat implements Serializable {
  private static final long serialVersionUID = 1L;

  final TableSchema schema;
  final Partitioning partitioning;
  final KeyEncoder keys;
  final @Nullable Buckets buckets;
  final List<String> updatedColumns;
  private final List<String> assignedColumns;
  private final boolean mayLog;
  final int fields;
  final boolean tableHasRows;
  final boolean tracksRepeats;
  final String keyPrefix = UUID.randomUUID().toString().replace("-", "").substring(0, 20);

  /**
   * @param logged the columns that a log would hold; nothing if the changes cannot go to one
   * @param wholeRows whether the payload gives every column, or else just the updated ones
   * @param tracksRepeats whether a join may pair one row with several
   */
  public ChangeFormat(
      TableSnapshot snapshot,
      TableSchema schema,
      KeyEncoder keys,
      List<String> assigned,
      Optional<List<String>> logged,
      boolean wholeRows,
      boolean tracksRepeats) {

    this.schema = schema.withStoredNames();
    this.partitioning = new Partitioning(schema);
    this.keys = keys;
    this.buckets = Buckets.of(snapshot.metaClient(), schema.definition()).orElse(null);
    this.assignedColumns = stored(assigned);
    this.updatedColumns = stored(logged.orElse(assigned));
    this.mayLog = logged.isPresent();
    this.fields =
        Outcome.FIRST_VALUE + (wholeRows ? schema.columns().length() : updatedColumns.size());
    this.tableHasRows = !snapshot.partitions().isEmpty();
    this.tracksRepeats = tracksRepeats;
  }

  /** For messages. */
  public String declaredName(FieldPath field) {
    StructType declared = new TableSchema(schema.definition(), Collections.emptyList()).columns();
    return FieldPath.find(declared, field.parts()).orElse(field).name();
  }

  private static List<String> stored(List<String> names) {
    return names.stream().map(AvroNames::of).collect(Collectors.toList());
  }

  /** Under its stored names, as all names here are. */
  public TableSchema schema() {
    return schema;
  }

  /** The columns whose values an update gives, in the table's order. */
  public List<String> updatedColumns() {
    return updatedColumns;
  }

  /** Those, and the hidden partition columns that are computed from them. */
  public List<String> writtenColumns() {
    return withHidden(updatedColumns);
  }

  /** Of the written columns, those whose values may differ from the stored ones. */
  public List<String> patchedColumns() {
    return withHidden(assignedColumns);
  }

  private List<String> withHidden(List<String> columns) {
    List<String> all = new ArrayList<>(columns);
    schema.hiddenPartitions().stream()
        .filter(column -> columns.contains(column.source().columnName()))
        .forEach(column -> all.add(column.name()));
    return all;
  }

  public KeyEncoder keys() {
    return keys;
  }

  public boolean mayLog() {
    return mayLog;
  }

  public Change newChange() {
    return new Change(fields);
  }

  /** The columns that the payload's rows have after {@link Outcome#FIRST_VALUE}. */
  public StructType valueColumns() {
    StructType all = schema.columns();
    return fields == Outcome.FIRST_VALUE + all.length()
        ? all
        : new StructType(updatedColumns.stream().map(all::apply).toArray(StructField[]::new));
  }

  /** The hash by which a key is compared within its scope, the partition or the table. */
  public static long keyHash(UTF8String key, long scopeHash) {
    return XXH64.hashUnsafeBytes(
        key.getBaseObject(), key.getBaseOffset(), key.numBytes(), scopeHash);
  }

  public long scopeHash(String partition) {
    return keyHash(UTF8String.fromString(partitioning.keyScope(partition)), 1);
  }
}
