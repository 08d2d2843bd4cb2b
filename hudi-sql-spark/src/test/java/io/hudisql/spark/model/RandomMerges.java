package io.hudisql.spark.model;

import static io.hudisql.spark.model.Expression.literal;
import static io.hudisql.spark.model.Expression.source;
import static io.hudisql.spark.model.Expression.target;

import io.hudisql.spark.model.MergeClause.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * MERGE statements. Either all of a statement's matched updates assign the ordering field or no
 * clause does, so whether it has an event time is never in doubt.
 */
final class RandomMerges {
  private final Dice dice;
  private final RandomExpressions expressions;

  RandomMerges(Dice dice, RandomExpressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  Merge next(List<Row> source) {
    List<MergeClause> clauses = new ArrayList<>();
    while (clauses.isEmpty()) {
      int inserts = dice.pick(List.of(0, 1, 1, 2));
      Expression ordering = orderingValue(inserts > 0);
      addClauses(clauses, Kind.MATCHED, dice.pick(List.of(0, 1, 1, 2, 3)), () -> matched(ordering));
      addClauses(clauses, Kind.NOT_MATCHED, inserts, this::inserted);
      addClauses(
          clauses,
          Kind.NOT_MATCHED_BY_SOURCE,
          dice.pick(List.of(0, 0, 0, 1, 2)),
          () -> dice.percent(40) ? Assignments.NONE : expressions.constants());
    }
    if (dice.percent(10)) {
      return new Merge(source, target("v").equalTo(source("v")), false, clauses);
    }
    return new Merge(source, onKey(), true, clauses);
  }

  private Expression onKey() {
    Expression sameId = target("id").equalTo(source("id"));
    return switch (dice.below(6)) {
      case 0, 1 -> sameId.and(target("p").nullSafeEqualTo(source("p")));
      case 2 -> sameId.and(target("p").equalTo(source("p")));
      case 3 -> sameId.and(expressions.condition(Expression::target));
      default -> sameId;
    };
  }

  /** What matched updates assign to ts, if anything. */
  private @Nullable Expression orderingValue(boolean insertsAssignIt) {
    if (!insertsAssignIt && dice.percent(40)) {
      return null;
    }
    return dice.percent(75) ? source("ts") : target("ts").plus(literal(dice.between(-1, 1)));
  }

  private void addClauses(
      List<MergeClause> clauses, Kind kind, int count, Supplier<Assignments> action) {
    for (int left = count; left > 0; left--) {
      // Without a condition, a clause for unmatched target rows takes nearly the whole table.
      boolean bare = left == 1 && dice.percent(kind == Kind.NOT_MATCHED_BY_SOURCE ? 10 : 70);
      clauses.add(new MergeClause(kind, bare ? null : condition(kind), action.get()));
    }
  }

  private Expression condition(Kind kind) {
    return switch (kind) {
      case MATCHED ->
          dice.percent(50)
              ? target("v").lessThan(source("v"))
              : expressions.condition(dice.percent(50) ? Expression::target : Expression::source);
      case NOT_MATCHED -> expressions.condition(Expression::source).not();
      case NOT_MATCHED_BY_SOURCE -> expressions.condition(Expression::target);
    };
  }

  private Assignments matched(@Nullable Expression ordering) {
    if (dice.percent(25)) {
      return Assignments.NONE;
    }
    if (ordering != null && !ordering.readsTarget() && dice.percent(50)) {
      return Assignments.star();
    }
    Assignments base = ordering == null ? Assignments.NONE : Assignments.NONE.with("ts", ordering);
    return switch (dice.below(6)) {
      case 0 -> base.with("v", target("v").plus(source("v")));
      case 1 -> base.with("who.home.city", source("who.name"));
      case 2 -> base.with("id", source("id").plus(literal(dice.pick(List.of(1, 5000)))));
      default -> withSourceColumns(base, List.of("v", "note", "who", "tags", "scores", "p"));
    };
  }

  /** An inserted row always has its source row's key and partition. */
  private Assignments inserted() {
    if (dice.percent(60)) {
      return Assignments.star();
    }
    Assignments identity =
        Assignments.NONE.with("p", source("p")).with("id", source("id")).with("ts", source("ts"));
    return withSourceColumns(identity, List.of("v", "note", "who", "tags", "scores"));
  }

  private Assignments withSourceColumns(Assignments base, List<String> candidates) {
    Assignments result = base;
    for (String column : dice.listOf(dice.between(1, 3), () -> dice.pick(candidates))) {
      result = result.with(column, source(column));
    }
    return result;
  }
}
