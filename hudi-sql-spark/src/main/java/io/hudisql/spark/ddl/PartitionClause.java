package io.hudisql.spark.ddl;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.TablePartitions;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A PARTITION clause, which may leave out some of the columns. */
final class PartitionClause {
  private final Target target;
  private final Map<String, String> written;
  private final Partitioning partitioning;
  private final Map<Attribute, Expression> values;
  private final List<String> hidden = new ArrayList<>();

  PartitionClause(SparkSession session, Target target, Map<String, String> written) {
    this.target = target;
    this.written = written;
    partitioning = new Partitioning(target.schema());
    if (partitioning.size() == 0) {
      throw ErrorClass.HUDI_INVALID_PARTITION_SPEC.with(
          target.table().name(), "the table is not partitioned");
    }
    Map<String, Optional<String>> spec = new LinkedHashMap<>();
    written.forEach(
        (name, value) ->
            spec.put(
                name,
                Optional.of(
                    value == null || value.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
                        ? ""
                        : value)));
    for (PartitionTransform column : partitioning.hidden()) {
      if (spec.keySet().removeIf(column.name()::equalsIgnoreCase)) {
        hidden.add(column.name());
      }
    }
    values = new InsertedRows(session, target).staticPartitions(spec);
  }

  scala.collection.immutable.Map<String, String> written() {
    return Scala.immutable(written);
  }

  /** The partitions that the clause names, among those that the table has. */
  Set<String> matches(Snapshot snapshot) {
    TablePartitions partitions = new TablePartitions(snapshot);
    return partitions.among(
        snapshot.partitions().stream()
            .filter(path -> matches(path, partitions.values(path)))
            .collect(Collectors.toList()));
  }

  private boolean matches(String path, List<String> texts) {
    Map<String, @Nullable Object> inPath =
        partitioning.valuesOf(path).orElse(Collections.emptyMap());
    List<String> names = target.schema().definition().partitionFields();
    // Where the path does not give a column's value, it is named as SHOW PARTITIONS prints it.
    Predicate<String> asPrinted =
        name ->
            texts.size() == names.size()
                && texts.get(names.indexOf(AvroNames.of(name))).equals(text(name));
    for (Map.Entry<Attribute, Expression> value : values.entrySet()) {
      String name = value.getKey().name();
      boolean same =
          inPath.containsKey(name)
              ? Objects.equals(inPath.get(name), value.getValue().eval(InternalRow.empty()))
              : asPrinted.test(name);
      if (!same) {
        return false;
      }
    }
    return hidden.stream().allMatch(asPrinted);
  }

  private String text(String column) {
    return written.entrySet().stream()
        .filter(value -> value.getKey().equalsIgnoreCase(column) && value.getValue() != null)
        .map(Map.Entry::getValue)
        .findAny()
        .orElse(ExternalCatalogUtils.DEFAULT_PARTITION_NAME());
  }

  /** The condition that a row is in one of these partitions. */
  Expression condition(Snapshot snapshot) {
    if (!hidden.isEmpty() || partitioning.columnsInPath().size() < partitioning.fields().size()) {
      return Exprs.in(
          target.partitionPath(),
          matches(snapshot).stream().map(UTF8String::fromString).collect(Collectors.toList()));
    }
    return Inserts.inPartitions(values);
  }

  /** The path of the one partition that the clause names in full. */
  String path() {
    if (!partitioning.hidden().isEmpty()) {
      throw ErrorClass.HUDI_INVALID_PARTITION_SPEC.with(
          target.table().name(), "a hidden partition is added by its first row");
    }
    if (values.size() < partitioning.fields().size()) {
      throw ErrorClass.HUDI_INVALID_PARTITION_SPEC.with(
          target.table().name(),
          "give a value for each of "
              + target.schema().declaredNames(target.schema().definition().partitionFields()));
    }
    Object[] row = new Object[target.columns().size()];
    values.forEach(
        (column, value) -> row[target.columns().indexOf(column)] = value.eval(InternalRow.empty()));
    return partitioning.pathOf(new GenericInternalRow(row), 0);
  }
}
