package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.stage.Producer;
import io.hudisql.spark.compat.Aggregates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * The rows that take the place of some keys' stored ones: the new rows of those keys, and a row of
 * NULLs for each key that has none. Two more columns say whether a row is a new one, and whether it
 * is its key's first.
 */
final class Replacements {
  private final Projection root;
  private final Moment now;
  private final Held keys;

  Replacements(Projection root, Moment now, Held keys) {
    this.root = root;
    this.now = now;
    this.keys = keys;
  }

  LogicalPlan plan() {
    Wanted wanted = keys.wanting(root.key);
    LogicalPlan rows = wanted.roughly(root.rows(now, wanted));
    if (!now.areFew(keys) || !root.key.stream().allMatch(part -> Shapes.isExact(part.dataType()))) {
      return bySorting(rows);
    }
    List<Attribute> columns = new ArrayList<>(root.key);
    root.output.stream().filter(column -> !Exprs.isAmong(column, root.key)).forEach(columns::add);
    Held held = now.hold(Plans.project(columns, rows), Collections.emptyList());
    return now.areFew(held) ? inMemory(held, columns) : bySorting(held.rows());
  }

  /** For few rows, it takes Spark longer to plan and compile a window than to run it. */
  private LogicalPlan inMemory(Held rows, List<Attribute> columns) {
    List<Attribute> given = new ArrayList<>();
    given.add(Exprs.attribute("is_new", DataTypes.BooleanType, false));
    given.add(Exprs.attribute("is_first", DataTypes.BooleanType, false));
    columns.forEach(column -> given.add(Exprs.attribute(column.name(), column.dataType(), true)));
    List<Attribute> ordered = new ArrayList<>();
    root.output.forEach(column -> ordered.add(given.get(2 + Shapes.indexOf(column, columns))));
    ordered.addAll(given.subList(0, 2));
    DataType[] types = root.key.stream().map(Attribute::dataType).toArray(DataType[]::new);
    int values = columns.size() - types.length;
    JavaRDD<InternalRow> marked =
        keys.inOneTask()
            .zipPartitions(
                rows.inOneTask(), (touched, fresh) -> marked(types, values, touched, fresh));
    return now.analysed(ordered, now.planOf(given, marked, keys.bytes() + rows.bytes()));
  }

  /** The rows of both begin with their key. Those that it gives have the two marks before it. */
  private static Iterator<InternalRow> marked(
      DataType[] key, int values, Iterator<InternalRow> touched, Iterator<InternalRow> fresh) {
    UnsafeProjection keyOf = UnsafeProjection.create(key);
    Set<UnsafeRow> unmet = new LinkedHashSet<>();
    touched.forEachRemaining(row -> unmet.add(keyOf.apply(row).copy()));
    Set<UnsafeRow> all = new HashSet<>(unmet);
    InternalRow first = new GenericInternalRow(new Object[] {true, true});
    InternalRow further = new GenericInternalRow(new Object[] {true, false});
    InternalRow gap = new GenericInternalRow(new Object[] {false, true});
    InternalRow nulls = new GenericInternalRow(values);
    return Producer.<InternalRow>of(
        () -> {
          while (fresh.hasNext()) {
            InternalRow row = fresh.next();
            UnsafeRow own = keyOf.apply(row);
            if (all.contains(own)) {
              return new JoinedRow(unmet.remove(own) ? first : further, row);
            }
          }
          if (unmet.isEmpty()) {
            return null;
          }
          UnsafeRow gone = unmet.iterator().next();
          unmet.remove(gone);
          return new JoinedRow(gap, new JoinedRow(gone, nulls));
        });
  }

  private LogicalPlan bySorting(LogicalPlan rows) {
    List<Attribute> marked = Shapes.withSign(root.output);
    List<Alias> gaps = new ArrayList<>();
    for (Attribute column : root.output) {
      boolean isKey = Exprs.isAmong(column, root.key);
      gaps.add(Exprs.alias(isKey ? column : Shapes.nullLike(column), column.name()));
    }
    LogicalPlan all =
        Shapes.difference(
            root.output, rows, Shapes.as(Plans.project(gaps, keys.rows()), root.output));
    List<Expression> groups = new ArrayList<>(root.key);
    List<SortOrder> newFirst = Collections.singletonList(Exprs.descending(Shapes.SIGN));
    Alias number = Exprs.alias(Exprs.rowNumber(groups, newFirst), "number");
    Alias least = Exprs.alias(Exprs.least(Shapes.SIGN, groups, new ArrayList<>(newFirst)), "least");
    Expression isNew = Exprs.greater(Shapes.SIGN, Exprs.integer(0));
    Expression isFirst = Exprs.equal(number.toAttribute(), Exprs.integer(1));
    List<Expression> values = new ArrayList<>(root.output);
    values.add(isNew);
    values.add(isFirst);
    return now.analysed(
        values,
        Plans.filter(
            Exprs.and(
                Exprs.less(least.toAttribute(), Exprs.integer(0)),
                Exprs.or(Arrays.asList(isNew, isFirst))),
            Aggregates.windowed(
                Arrays.asList(number, least), groups, newFirst, Plans.project(marked, all))));
  }
}
