package io.hudisql.spark.model;

import static io.hudisql.spark.model.Expression.constant;
import static io.hudisql.spark.model.Expression.literal;
import static io.hudisql.spark.model.Expression.target;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Conditions and assignments. */
final class RandomExpressions {
  private final Dice dice;
  private final RandomRows rows;

  RandomExpressions(Dice dice, RandomRows rows) {
    this.dice = dice;
    this.rows = rows;
  }

  /** A condition on one row, whose columns {@code column} names. */
  Expression condition(Function<String, Expression> column) {
    Expression first = comparison(column);
    return switch (dice.below(8)) {
      case 0, 1 -> first.and(comparison(column));
      case 2 -> first.or(comparison(column));
      case 3 -> first.and(comparison(column).not());
      default -> first;
    };
  }

  private Expression comparison(Function<String, Expression> column) {
    Expression id = column.apply("id");
    int someId = dice.below(RandomRows.IDS);
    return switch (dice.below(9)) {
      case 0 -> id.equalTo(literal(someId));
      case 1, 2 -> literal(someId).lessThan(id).and(id.lessThan(literal(someId + dice.below(300))));
      case 3 -> id.modulo(dice.between(2, 20)).equalTo(literal(1));
      case 4 -> column.apply("v").lessThan(literal(dice.below(RandomRows.VALUES / 2)));
      case 5 -> column.apply("ts").equalTo(literal(dice.below(RandomRows.TIMES)));
      case 6 -> column.apply("p").nullSafeEqualTo(literal(rows.partition()));
      case 7 -> column.apply("who.home.city").equalTo(literal(rows.word()));
      default -> column.apply(dice.pick(List.of("v", "who", "who.home", "tags"))).isNull();
    };
  }

  /** Constants for one or two columns, other than key and ordering field. */
  Assignments constants() {
    return withConstant(dice.percent(50) ? Assignments.NONE : withConstant(Assignments.NONE));
  }

  /** What an UPDATE sets: constants, or anything computed from the old row. */
  Assignments forUpdate() {
    Assignments base = dice.percent(40) ? constants() : Assignments.NONE;
    return switch (dice.below(12)) {
      case 0, 1 -> base.with("id", target("id").plus(literal(dice.pick(List.of(1, -7, 5000)))));
      case 2 -> base.with(dice.pick(List.of("id", "ts")), target("v"));
      case 3, 4 -> base.with("ts", target("ts").plus(literal(dice.between(-3, 3))));
      case 5, 6 -> base.with("p", literal(rows.partition()));
      case 7 -> base.with("note", target("note").concat(literal("+")));
      case 8 ->
          Assignments.NONE.with("v", target("who.home.zip")).with("who.home.zip", target("v"));
      case 9 -> base.with("v", target("v"));
      default -> constants();
    };
  }

  private Assignments withConstant(Assignments base) {
    boolean setsPartOfWho =
        base.values().keySet().stream().anyMatch(path -> path.startsWith("who"));
    // A struct and one of its fields cannot both be assigned.
    return switch (dice.below(setsPartOfWho ? 5 : 8)) {
      case 0 -> base.with("v", literal(rows.value()));
      case 1 -> base.with("note", literal(rows.word()));
      case 2 -> base.with("tags", constant("array('x', NULL)", Arrays.asList("x", null)));
      case 3 -> base.with(dice.pick(List.of("tags", "scores")), literal(null));
      case 4 -> base.with("p", literal(rows.partition()));
      case 5 -> base.with(dice.pick(List.of("who", "who.home")), literal(null));
      case 6 -> base.with("who.name", literal(rows.word()));
      default -> base.with("who.home.city", literal(rows.word()));
    };
  }
}
