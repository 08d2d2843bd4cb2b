package io.hudisql.planner.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Tests partition paths against conditions on partition columns, and on the sources of hidden ones.
 */
public final class PartitionFilter implements Predicate<String> {
  private final Partitioning partitioning;
  private final List<String> columns;
  private final Expression condition;
  private final @Nullable TransformFilter rest;
  private final Predicate<String> unchecked;
  private final boolean complete;
  private final Map<String, Boolean> verdicts = new HashMap<>();

  /** One that never rules out a partition in which a row of the snapshot passes. */
  public PartitionFilter(TableSnapshot snapshot, TableSchema schema, List<Expression> conditions) {
    this(schema, conditions, snapshot.uncheckedPartitions());
  }

  /** One that trusts no hidden column. */
  public static PartitionFilter byVisibleColumns(TableSchema schema, List<Expression> conditions) {
    return new PartitionFilter(schema, conditions, path -> true);
  }

  /** One that takes each path at its word, for choosing partitions rather than finding rows. */
  public static PartitionFilter byPath(TableSchema schema, List<Expression> conditions) {
    return new PartitionFilter(schema, conditions, path -> false);
  }

  private PartitionFilter(
      TableSchema schema, List<Expression> conditions, Predicate<String> unchecked) {
    this.unchecked = unchecked;
    partitioning = new Partitioning(schema);
    columns =
        partitioning.columnsInPath().stream().map(FieldPath::name).collect(Collectors.toList());
    columns.add(HoodieRecord.PARTITION_PATH_METADATA_FIELD);
    List<Expression> usable = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    conditions.stream()
        .map(Exprs::evaluable)
        .forEach(each -> (readsOnlyThePath(each) ? usable : others).add(each));
    rest =
        others.isEmpty() || partitioning.hidden().isEmpty()
            ? null
            : new TransformFilter(schema, partitioning, others);
    complete = others.isEmpty() || (rest != null && !rest.readsOtherColumns());
    condition =
        Exprs.rewrite(
            Exprs.and(usable),
            part ->
                part instanceof Attribute
                    ? Exprs.bound(columns.indexOf(((Attribute) part).name()), part.dataType(), true)
                    : part);
  }

  private boolean readsOnlyThePath(Expression expression) {
    return Exprs.isFunctionOf(expression, Exprs.references(expression))
        && Exprs.references(expression).stream()
            .allMatch(attribute -> columns.contains(attribute.name()))
        && !Exprs.contains(
            expression, part -> part instanceof Unevaluable && !(part instanceof Attribute));
  }

  /** Whether each of these partitions passes or fails the conditions as a whole. */
  public boolean decides(Collection<String> partitions) {
    return complete
        && (condition.equals(Exprs.TRUE)
            || partitions.stream().allMatch(path -> partitioning.valuesOf(path).isPresent()))
        && (rest == null
            || partitions.stream().filter(this).allMatch(path -> bySources(path).allPass()));
  }

  private Verdict bySources(String path) {
    return rest == null ? Verdict.TRUE : unchecked.test(path) ? Verdict.ANY : rest.on(path);
  }

  @Override
  public synchronized boolean test(String path) {
    return (condition.equals(Exprs.TRUE) && rest == null)
        || verdicts.computeIfAbsent(path, unused -> evaluate(path) && bySources(path).mayPass());
  }

  private boolean evaluate(String path) {
    return partitioning
        .valuesOf(path)
        .map(
            values -> {
              values.put(HoodieRecord.PARTITION_PATH_METADATA_FIELD, UTF8String.fromString(path));
              return Boolean.TRUE.equals(
                  condition.eval(
                      new GenericInternalRow(columns.stream().map(values::get).toArray())));
            })
        .orElse(true);
  }
}
