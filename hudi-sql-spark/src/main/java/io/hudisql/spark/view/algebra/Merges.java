package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.RowStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The MERGEs by which a view takes in its sources' changes. */
public final class Merges {
  private final Layout layout;
  private final Projection root;
  private final List<Alias> columns;
  private final List<Integer> key;
  private final RowStatement empty;
  private final List<AttributeReference> stored;
  private final Moment now;

  /**
   * For one attempt.
   *
   * @param empty names the view, and does nothing
   */
  public Merges(Layout layout, RowStatement empty, Moment now) {
    this.layout = layout;
    this.root = layout.root;
    this.columns = layout.columns;
    this.key = layout.key;
    this.empty = empty.with(RowStatement.Trait.JOINS_ON_A_KEY, root.hasUniqueKey());
    this.stored = empty.target().columns();
    this.now = now;
  }

  /** Adds the differences of the totals. Only where it {@link Layout#adds}. */
  public RowStatement adding() {
    LogicalPlan source = layout.totals.get().differences(now);
    List<Attribute> groups = Plans.output(source).subList(0, key.size());
    List<Attribute> differences = Plans.output(source).subList(key.size(), source.output().size());
    List<Expression> before = layout.state.stream().map(stored::get).collect(Collectors.toList());
    List<Expression> after = layout.totals.get().after(before, differences);
    List<Expression> updated = rowOf(groups, after);
    for (int place = 0; place < updated.size(); place++) {
      if (Shapes.within(Exprs.references(columns.get(place)), root.input().key)) {
        updated.set(place, stored.get(place));
      }
    }
    before.replaceAll(Shapes::nullLike);
    // Without GROUP BY, there is a row even for none.
    Expression isGone =
        layout.hasKey() ? Exprs.equal(after.get(0), Exprs.literal(0L)) : Exprs.FALSE;
    return empty
        .withSource(source, sameKey(groups))
        .withClauses(
            Arrays.asList(
                new Clause(When.MATCHED, isGone, Action.DELETE),
                new Clause(When.MATCHED, Exprs.TRUE, Action.UPDATE, updated),
                new Clause(
                    When.NOT_MATCHED,
                    Exprs.TRUE,
                    Action.INSERT,
                    rowOf(groups, layout.totals.get().after(before, differences)))));
  }

  private List<Expression> rowOf(List<Attribute> groups, List<Expression> ofTotals) {
    List<Expression> meanings = new ArrayList<>(groups);
    meanings.addAll(ofTotals);
    return columns.stream()
        .map(column -> Shapes.substituted(column.child(), root.input().output, meanings))
        .collect(Collectors.toList());
  }

  private Expression sameKey(List<Attribute> given) {
    List<Expression> same = new ArrayList<>();
    key.forEach(place -> same.add(Exprs.same(stored.get(place), given.get(same.size()))));
    return Exprs.and(same);
  }

  /**
   * The keys of the rows that the changes touch.
   *
   * @param check is told how many they are, before any row is computed
   */
  private Held touchedKeys(LongConsumer check) {
    LogicalPlan touched = root.touched(now, root.key);
    Held keys = now.hold(layout.groupsRows() ? Shapes.distinct(touched) : touched, root.key);
    check.accept(keys.rowCount());
    return keys;
  }

  /**
   * Computes some columns again for the touched keys. It fails for a key that has several rows.
   *
   * @param places the {@link Layout#updatedColumns}
   */
  public RowStatement updating(List<Integer> places, LongConsumer check) {
    Held keys = touchedKeys(check);
    return updating(places, keys.wanting(root.key), keys.wanting(storedKey()));
  }

  /** The same for all keys. */
  public RowStatement updatingAll(List<Integer> places) {
    return updating(places, Wanted.ALL, Wanted.ALL);
  }

  private RowStatement updating(List<Integer> places, Wanted computed, Wanted changed) {
    List<Attribute> values = new ArrayList<>(root.key);
    places.forEach(place -> values.add(root.output.get(place)));
    LogicalPlan source = now.analysed(values, computed.exactly(root.rows(now, computed)));
    List<Attribute> given = Plans.output(source);
    List<Expression> row = new ArrayList<>(stored);
    for (int i = 0; i < places.size(); i++) {
      row.set(places.get(i), given.get(key.size() + i));
    }
    return empty
        .withSource(source, Exprs.and(sameKey(given), changed.covering()))
        .withClauses(
            Collections.singletonList(new Clause(When.MATCHED, Exprs.TRUE, Action.UPDATE, row)));
  }

  private List<Attribute> storedKey() {
    return key.stream().map(stored::get).collect(Collectors.toList());
  }

  /**
   * Computes the rows of the touched keys again. A key's first row takes the place of a stored one;
   * its other stored rows go, and its other new rows are inserted.
   */
  public RowStatement recomputing(LongConsumer check) {
    Held keys = touchedKeys(check);
    LogicalPlan source = new Replacements(root, now, keys).plan();
    List<Attribute> row = Plans.output(source).subList(0, columns.size());
    Attribute isNew = source.output().apply(columns.size());
    Attribute isFirst = source.output().last();
    List<Expression> updated = new ArrayList<>(row);
    key.forEach(place -> updated.set(place, stored.get(place)));
    Expression on =
        Exprs.and(
            sameKey(key.stream().map(row::get).collect(Collectors.toList())),
            isFirst,
            keys.wanting(storedKey()).covering());
    return empty
        .withSource(source, on)
        .withClauses(
            Arrays.asList(
                new Clause(When.MATCHED, isNew, Action.UPDATE, updated),
                new Clause(When.MATCHED, Exprs.TRUE, Action.DELETE),
                new Clause(When.NOT_MATCHED, isNew, Action.INSERT, row)))
        .with(RowStatement.Trait.COLLAPSES_DUPLICATES, true);
  }
}
