package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.spark.compat.Aggregates;
import io.hudisql.table.definition.MaterializedViews;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StringType;

/**
 * What a view stores so that it can be kept up: the query's columns, and then whichever of its key
 * and its {@link Totals} those lack.
 */
public final class Layout {
  private final Set<String> inPaths;
  private final List<Alias> columns = new ArrayList<>();
  private final int shown;

  /** The places of the key's columns, and of the totals. */
  private final List<Integer> key = new ArrayList<>();

  private final List<Integer> state = new ArrayList<>();
  private final Optional<Totals> totals;
  private final Projection root;

  /**
   * The layout for an analysed query.
   *
   * @param inPaths the names, in lower case, of the view's partition columns
   * @throws NotFollowed if no refresh could be incremental
   */
  public Layout(LogicalPlan query, Set<String> inPaths) {
    this.inPaths = inPaths;
    List<Attribute> output = Plans.output(query);
    shown = output.size();
    Operator whole = new Operators().of(query, output, true);
    List<Projection> around = new ArrayList<>();
    Operator top = whole;
    for (; top instanceof Projection || isArrangement(top); top = top.input()) {
      if (top instanceof Projection) {
        around.add((Projection) top);
      }
    }
    totals = top instanceof Grouping ? Totals.of((Grouping) top) : Optional.empty();
    Operator input = totals.<Operator>map(Totals::grouping).orElse(whole);
    List<Expression> values = new ArrayList<>(output);
    if (totals.isPresent()) {
      around.forEach(projection -> values.replaceAll(projection::beneath));
      values.replaceAll(totals.get()::restated);
    }
    if (input.key.isEmpty() && !totals.isPresent()) {
      throw new NotFollowed(
          top instanceof Grouping
              ? "it has an aggregate other than a count or an exact sum, and no GROUP BY"
              : "its rows have no key");
    }
    values.forEach(value -> columns.add(Exprs.alias(value, output.get(columns.size()).name())));
    input.key.forEach(part -> key.add(placeOf(part)));
    if (totals.isPresent()) {
      input.output.stream().skip(key.size()).forEach(total -> state.add(placeOf(total)));
    }
    root =
        new Projection(
            columns,
            input,
            key.stream()
                .map(place -> columns.get(place).toAttribute())
                .collect(Collectors.toList()));
  }

  private static boolean isArrangement(Operator operator) {
    return operator instanceof RowStep && ((RowStep) operator).onlyArranges();
  }

  /** Text in a partition's path cannot serve, since it gives NULL back for an empty one. */
  private int placeOf(Attribute value) {
    for (int place = 0; place < shown; place++) {
      Alias column = columns.get(place);
      boolean isLossy =
          value.dataType() instanceof StringType
              && inPaths.contains(column.name().toLowerCase(Locale.ROOT));
      if (!isLossy
          && column.dataType().equals(value.dataType())
          && Exprs.bare(column.child()).semanticEquals(value)) {
        return place;
      }
    }
    columns.add(Exprs.alias(value, MaterializedViews.BOOKKEEPING + (columns.size() - shown)));
    return columns.size() - 1;
  }

  /** All that the view stores. */
  public LogicalPlan rows(Moment now) {
    return root.rows(now, Wanted.ALL);
  }

  /** Whether the totals can take in these changes. Otherwise rows are computed again. */
  public boolean adds(Moment now) {
    return totals.isPresent() && root.input().input().canSign(now);
  }

  public boolean hasKey() {
    return !key.isEmpty();
  }

  /** Whether one row of the view may stand for many of a source's. */
  public boolean groupsRows() {
    return root.all().anyMatch(PerGroup.class::isInstance);
  }

  /** How many joins, groupings and windows it has. */
  public long costlySteps() {
    return root.all()
        .filter(step -> step.gathers() && !(step instanceof PerGroup && step.key.isEmpty()))
        .count();
  }

  /** How it takes in changes, for EXPLAIN. */
  @Override
  public String toString() {
    String keys =
        key.stream()
            .map(
                place ->
                    place < shown ? columns.get(place).name() : columns.get(place).child().sql())
            .collect(Collectors.joining(", ", "(", ")"));
    return totals.isPresent()
        ? "by adding to counts and sums" + (hasKey() ? " for each " + keys : "")
        : "by computing the rows of each touched " + keys + " again";
  }

  /** The MERGE that adds the differences of the totals. Only where it {@link #adds}. */
  public RowStatement adding(RowStatement empty, Moment now) {
    List<AttributeReference> stored = empty.target().columns();
    LogicalPlan source = totals.get().differences(now);
    List<Attribute> groups = Plans.output(source).subList(0, key.size());
    List<Attribute> differences = Plans.output(source).subList(key.size(), source.output().size());
    List<Expression> before = state.stream().map(stored::get).collect(Collectors.toList());
    List<Expression> after = totals.get().after(before, differences);
    List<Expression> updated = rowOf(groups, after);
    for (int place = 0; place < updated.size(); place++) {
      if (Shapes.within(Exprs.references(columns.get(place)), root.input().key)) {
        updated.set(place, stored.get(place));
      }
    }
    before.replaceAll(Shapes::nullLike);
    // Without GROUP BY, there is a row even for none.
    Expression isGone = hasKey() ? Exprs.equal(after.get(0), Exprs.literal(0L)) : Exprs.FALSE;
    return empty
        .withSource(source, sameKey(stored, groups))
        .withClauses(
            Arrays.asList(
                new Clause(When.MATCHED, isGone, Action.DELETE),
                new Clause(When.MATCHED, Exprs.TRUE, Action.UPDATE, updated),
                new Clause(
                    When.NOT_MATCHED,
                    Exprs.TRUE,
                    Action.INSERT,
                    rowOf(groups, totals.get().after(before, differences)))));
  }

  private List<Expression> rowOf(List<Attribute> groups, List<Expression> ofTotals) {
    List<Expression> meanings = new ArrayList<>(groups);
    meanings.addAll(ofTotals);
    return columns.stream()
        .map(column -> Shapes.substituted(column.child(), root.input().output, meanings))
        .collect(Collectors.toList());
  }

  private Expression sameKey(List<AttributeReference> stored, List<Attribute> given) {
    List<Expression> same = new ArrayList<>();
    key.forEach(place -> same.add(Exprs.same(stored.get(place), given.get(same.size()))));
    return Exprs.and(same);
  }

  /**
   * The MERGE that computes the rows of the touched keys again. A key's first row takes the place
   * of a stored one; its other stored rows go, and its other new rows are inserted.
   *
   * @param check is told how many keys those are, before any is computed
   */
  public RowStatement recomputing(RowStatement empty, Moment now, LongConsumer check) {
    LogicalPlan touched = root.touched(now, root.key);
    Held keys = now.hold(groupsRows() ? Shapes.distinct(touched) : touched, root.key);
    check.accept(keys.rowCount());
    LogicalPlan source = numbered(keys, now);
    List<Attribute> row = Plans.output(source).subList(0, columns.size());
    Attribute isNew = source.output().apply(columns.size());
    Attribute isFirst = source.output().last();
    List<AttributeReference> stored = empty.target().columns();
    List<Expression> updated = new ArrayList<>(row);
    key.forEach(place -> updated.set(place, stored.get(place)));
    List<Attribute> storedKey = key.stream().map(stored::get).collect(Collectors.toList());
    Expression on =
        Exprs.and(
            sameKey(stored, key.stream().map(row::get).collect(Collectors.toList())),
            isFirst,
            keys.wanting(storedKey).covering());
    return empty
        .withSource(source, on)
        .withClauses(
            Arrays.asList(
                new Clause(When.MATCHED, isNew, Action.UPDATE, updated),
                new Clause(When.MATCHED, Exprs.TRUE, Action.DELETE),
                new Clause(When.NOT_MATCHED, isNew, Action.INSERT, row)))
        .with(RowStatement.Trait.COLLAPSES_DUPLICATES, true);
  }

  /**
   * The new rows of those keys, and one row for each key that has none. Two more columns say
   * whether a row is a new one, and whether it is its key's first.
   */
  private LogicalPlan numbered(Held keys, Moment now) {
    Wanted wanted = keys.wanting(root.key);
    List<Attribute> marked = Shapes.withSign(root.output);
    List<Alias> gaps = new ArrayList<>();
    for (Attribute column : root.output) {
      boolean isKey = Exprs.isAmong(column, root.key);
      gaps.add(Exprs.alias(isKey ? column : Shapes.nullLike(column), column.name()));
    }
    LogicalPlan all =
        Shapes.difference(
            root.output,
            wanted.roughly(root.rows(now, wanted)),
            Shapes.as(Plans.project(gaps, keys.rows()), root.output));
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
