package io.hudisql.planner.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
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

/** Tests partition paths against the conditions that read only what a path says. */
public final class PartitionFilter implements Predicate<String> {
  private final Partitioning partitioning;
  private final List<String> columns;
  private final Expression condition;
  private final boolean complete;
  private final Map<String, Boolean> verdicts = new HashMap<>();

  public PartitionFilter(TableSchema schema, List<Expression> conditions) {
    partitioning = new Partitioning(schema);
    columns =
        partitioning.columnsInPath().stream().map(FieldPath::name).collect(Collectors.toList());
    columns.add(HoodieRecord.PARTITION_PATH_METADATA_FIELD);
    List<Expression> usable =
        conditions.stream()
            .map(Exprs::evaluable)
            .filter(this::readsOnlyThePath)
            .collect(Collectors.toList());
    complete = usable.size() == conditions.size();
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
            || partitions.stream().allMatch(path -> partitioning.valuesOf(path).isPresent()));
  }

  @Override
  public synchronized boolean test(String path) {
    return condition.equals(Exprs.TRUE) || verdicts.computeIfAbsent(path, this::evaluate);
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
