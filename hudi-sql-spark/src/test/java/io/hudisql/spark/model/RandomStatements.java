package io.hudisql.spark.model;

import io.hudisql.spark.model.InsertOverwrite.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements of one sequence. */
final class RandomStatements {
  private final TableShape shape;
  private final Dice dice;
  private final RandomRows rows;
  private final RandomExpressions expressions;
  private final RandomMerges merges;

  RandomStatements(TableShape shape, long seed) {
    this.shape = shape;
    this.dice = new Dice(seed);
    this.rows = new RandomRows(dice);
    this.expressions = new RandomExpressions(dice, rows);
    this.merges = new RandomMerges(dice, expressions);
  }

  Statement load() {
    return new Insert(rows.load(80));
  }

  /** Running a statement is dear, so most that fail or change nothing are drawn again. */
  Statement next(List<Row> stored) {
    while (true) {
      Statement statement = draw(stored);
      Outcome outcome = statement.outcomeOn(shape, stored);
      boolean changesRows = outcome.errors.isEmpty() && outcome.affected() > 0;
      if (changesRows || dice.percent(35)) {
        return statement;
      }
    }
  }

  Expression condition() {
    return expressions.condition(Expression::target);
  }

  private Statement draw(List<Row> stored) {
    int roll = dice.below(100);
    // An overwrite also refills a table that deletes have drained.
    if (roll < 8 || (stored.size() < 100 && roll < 50)) {
      return overwrite(stored);
    }
    if (roll < 26) {
      return new Insert(rarelyWithNull(rows.batch(stored), List.of("id", "ts")));
    }
    if (roll < 48) {
      return new Update(expressions.forUpdate(), dice.percent(10) ? Expression.TRUE : condition());
    }
    if (roll < 60) {
      return new Delete(dice.percent(5) ? Expression.TRUE : condition());
    }
    return merges.next(rarelyWithNull(rows.batch(stored), List.of("id")));
  }

  private Statement overwrite(List<Row> stored) {
    Scope scope = shape.isPartitioned() ? dice.pick(List.of(Scope.values())) : Scope.WHOLE_TABLE;
    List<Row> source = new ArrayList<>(rows.batch(stored));
    if (scope == Scope.WHOLE_TABLE) {
      Set<@Nullable Object> taken = new HashSet<>();
      source.forEach(row -> taken.add(row.get("id")));
      rows.load(60).stream().filter(row -> !taken.contains(row.get("id"))).forEach(source::add);
    } else if (scope == Scope.ONE_PARTITION) {
      String partition = rows.partition();
      source.replaceAll(row -> row.with("p", partition));
    }
    return new InsertOverwrite(scope, source);
  }

  private List<Row> rarelyWithNull(List<Row> source, List<String> columns) {
    return dice.percent(20) ? rows.withOneNull(source, dice.pick(columns)) : source;
  }
}
