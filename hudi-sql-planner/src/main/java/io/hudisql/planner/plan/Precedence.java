package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.JoinKeys;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.RowStatement.Trait;
import io.hudisql.planner.statement.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Settles, before any clause is tried, which rows lose to others with the same key. */
final class Precedence {
  private final RowStatement statement;
  private final Target target;
  private final JoinKeys keys;

  Precedence(RowStatement statement, JoinKeys keys) {
    this.statement = statement;
    this.target = statement.target();
    this.keys = keys;
  }

  /** Source expressions in which two rows that compete must agree; none if no rows compete. */
  List<Expression> sourceIdentity() {
    if (!statement.is(Trait.KEEPS_NEWEST)) {
      return Collections.emptyList();
    }
    List<Expression> stored = target.identity(target.columns());
    List<Expression> inserted = insertedIdentity();
    List<Expression> shared = new ArrayList<>();
    for (int i = 0; i < stored.size(); i++) {
      if (inserted.isEmpty() || keys.equates(stored.get(i), inserted.get(i))) {
        keys.sourceFor(stored.get(i)).ifPresent(shared::add);
      }
    }
    return shared.isEmpty() ? Collections.singletonList(Exprs.TRUE) : shared;
  }

  /** The identity that the insert clauses give a new row; none unless they all agree. */
  private List<Expression> insertedIdentity() {
    List<Expression> tuples = new ArrayList<>();
    List<Expression> identity = Collections.emptyList();
    for (Clause insert : statement.clauses(Action.INSERT)) {
      identity =
          target.identity(insert.values().stream().map(Exprs::bare).collect(Collectors.toList()));
      tuples.add(Exprs.tuple(identity));
    }
    boolean agree =
        tuples.stream()
            .allMatch(
                tuple ->
                    tuple.deterministic()
                        && (tuples.size() == 1 || tuple.semanticEquals(tuples.get(0))));
    return agree ? identity : Collections.emptyList();
  }

  /**
   * Ends the plan in the payload. Ranking rows takes a shuffle, so it is done only where it can
   * matter.
   *
   * @param sourceRepeats whether two source rows may be for one stored row or new key
   * @param storedRepeats whether the table may hold one of the source's keys twice
   */
  LogicalPlan settle(
      JoinedRows joined,
      ExpressionPayload payload,
      boolean sourceRepeats,
      boolean storedRepeats,
      boolean keepsIdleRows) {
    JoinedRows rows = joined;
    List<Clause> rules = new ArrayList<>();
    if (sourceRepeats) {
      Alias rank =
          Exprs.alias(
              Exprs.rowNumber(rivals(rows), newestFirst(statement.eventTime(), rows.sourceRow())),
              "source_rank");
      rows = rows.withColumn(rank);
      rules.add(new Clause(When.MATCHED, isNotFirst(rank), Action.SKIP));
      if (!insertedIdentity().isEmpty()) {
        rules.add(new Clause(When.NOT_MATCHED, isNotFirst(rank), Action.SKIP));
      }
    }
    List<Expression> storedTime =
        target.schema().orderingFields().stream()
            .map(field -> field.of(target.columns()))
            .collect(Collectors.toList());
    if (storedRepeats && rows.mayBe(When.MATCHED)) {
      Expression address = Exprs.tuple(Arrays.asList(target.slice(), target.position()));
      Alias rank =
          Exprs.alias(
              Exprs.rowNumber(
                  Collections.singletonList(rows.sourceRow()), newestFirst(storedTime, address)),
              "stored_rank");
      rows = rows.withColumn(rank);
      rules.add(new Clause(When.MATCHED, isNotFirst(rank), Action.DELETE));
    }
    Expression isOlder =
        statement.is(Trait.PROTECTS_NEWER)
            ? Exprs.less(Exprs.tuple(statement.eventTime()), Exprs.tuple(storedTime))
            : Exprs.FALSE;
    MergerClauses merger = new MergerClauses(statement);
    if (merger.areNeeded()) {
      Alias merged = merger.mergedRow(rows, sourceRepeats ? rivals(rows) : Collections.emptyList());
      return payload.over(
          rows.withColumn(merged),
          rules,
          merger.clauses(merged.toAttribute(), isOlder),
          keepsIdleRows);
    }
    if (statement.is(Trait.PROTECTS_NEWER)) {
      rules.add(new Clause(When.MATCHED, isOlder, Action.SKIP));
    }
    return payload.over(rows, rules, keepsIdleRows);
  }

  /** What rows that compete have in common: their stored row, or else their new key. */
  private List<Expression> rivals(JoinedRows rows) {
    List<Expression> groups =
        new ArrayList<>(
            Arrays.asList(rows.ofTarget(target.slice()), rows.ofTarget(target.position())));
    if (rows.mayBe(When.NOT_MATCHED)) {
      List<Expression> identity = insertedIdentity();
      for (Expression part :
          identity.isEmpty() ? Collections.singletonList(rows.sourceRow()) : identity) {
        groups.add(
            Exprs.ifElse(
                rows.is(When.NOT_MATCHED, Exprs.TRUE), part, Exprs.literal(null, part.dataType())));
      }
    }
    return groups;
  }

  private static List<SortOrder> newestFirst(List<Expression> time, Expression tieBreak) {
    return Stream.concat(time.stream(), Stream.of(tieBreak))
        .map(Exprs::descending)
        .collect(Collectors.toList());
  }

  private static Expression isNotFirst(Alias rank) {
    return Exprs.greater(rank.toAttribute(), Exprs.integer(1));
  }
}
