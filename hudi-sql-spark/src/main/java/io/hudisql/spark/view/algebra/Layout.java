package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.table.definition.MaterializedViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StringType;

/**
 * What a view stores so that it can be kept up: the query's columns, and then whichever of its key
 * and its {@link Totals} those lack.
 */
public final class Layout {
  private final Set<String> inPaths;
  final List<Alias> columns = new ArrayList<>();
  private final int shown;

  /** The places of the key's columns, and of the totals. */
  final List<Integer> key = new ArrayList<>();

  final List<Integer> state = new ArrayList<>();
  final Optional<Totals> totals;
  final Projection root;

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
              : "its rows come from an aggregate without GROUP BY, or from a table without keys");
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

  /** False if the commits have only updated columns that it does not read. */
  public boolean hasChanged(Moment now) {
    return root.hasChanged(now);
  }

  /** The places of the columns that may have new values, if all rows and their keys stay. */
  public Optional<List<Integer>> updatedColumns(Moment now) {
    return root.updated(now)
        .filter(updated -> root.isRepeatable() && Shapes.among(updated, root.key).isEmpty())
        .map(
            updated ->
                updated.stream()
                    .map(column -> Shapes.indexOf(column, root.output))
                    .collect(Collectors.toList()));
  }

  /**
   * About what share of the sources was joined to a row that a far smaller table has lost or
   * changed.
   *
   * @param counts whether it reads the small tables' changes. Their commits may overstate those
   */
  public double shareReached(Moment now, boolean counts) {
    return root.bytesReached(now, 0, counts) / Math.max(1, now.bytesOf(root));
  }

  /** How many columns it stores beside its key. */
  public int valueCount() {
    return columns.size() - key.size();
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
}
