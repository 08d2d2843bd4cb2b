package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.scan.Bounds;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.read.RowMerger;
import io.hudisql.spark.read.SliceJobs;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Answers the planner from a table's indexes where it can, and from its files otherwise. */
public final class Hudi1Reader implements TableReader {

  @Override
  public List<Slice> prune(
      TableSnapshot snapshot, TableSchema schema, List<Slice> slices, List<Expression> conditions) {
    return KeyFilter.prune(
        Snapshot.from(snapshot),
        schema,
        slices,
        conditions.stream()
            .map(condition -> Exprs.rewrite(condition, Hudi1Reader::folded))
            .collect(Collectors.toList()));
  }

  /**
   * A statement's conditions are not optimized yet, so the 7 in {@code bigint_key = 7} is still a
   * cast.
   */
  private static Expression folded(Expression part) {
    if (!(part instanceof Cast && ((Cast) part).child() instanceof Literal)) {
      return part;
    }
    try {
      Object value = part.eval(InternalRow.empty());
      return value == null ? part : Exprs.literal(value, part.dataType());
    } catch (RuntimeException raisedIfARowReachesIt) {
      return part;
    }
  }

  @Override
  public Map<Slice, Bounds> bounds(
      TableSnapshot snapshot, List<Slice> slices, Attribute column, boolean nullMatches) {
    String name = AvroNames.of(column.name());
    ColumnStats stats =
        new ColumnStats(Snapshot.from(snapshot), slices, Collections.singleton(name));
    Map<Slice, Bounds> found = new HashMap<>();
    for (Slice slice : slices) {
      stats
          .range(slice, name)
          .filter(range -> !nullMatches || range.nulls() == 0)
          .flatMap(range -> Bounds.of(range.min(), range.max(), column.dataType()))
          .ifPresent(bounds -> found.put(slice, bounds));
    }
    return found;
  }

  @Override
  public long countRows(
      SparkSession session, TableSnapshot snapshot, TableSchema schema, List<Slice> slices) {
    return SliceJobs.countRows(session, Snapshot.from(snapshot), schema, slices);
  }

  @Override
  public List<Slice> deletingAny(
      SparkSession session,
      TableSnapshot snapshot,
      TableSchema schema,
      List<Slice> slices,
      KeyTest test) {
    return SliceJobs.deletingAny(session, Snapshot.from(snapshot), schema, slices, test);
  }

  @Override
  public Optional<HudiTable> tableOf(LogicalPlan node) {
    return HudiTable.of(node);
  }

  @Override
  public List<String> columnsReadWhole(TableSchema schema) {
    return SliceReader.columnsReadWhole(schema);
  }

  @Override
  public Merger merger(TableSchema schema) {
    return new RowMerger(schema);
  }
}
