package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.spark.compat.Arithmetic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A join on equalities, and perhaps on more. A right outer join has had its sides swapped. */
final class Joining extends Operator {
  /** Named as Spark's DataFrame API spells them. */
  enum Kind {
    INNER,
    LEFT_OUTER,
    FULL_OUTER,
    LEFT_SEMI,
    LEFT_ANTI;

    boolean givesRight() {
      return this != LEFT_SEMI && this != LEFT_ANTI;
    }
  }

  /** One input, with its halves of the equalities. */
  private static final class Side {
    final Operator input;
    final List<Expression> keys = new ArrayList<>();

    /** Whether a row that matches nothing comes out with NULL for the other side. */
    final boolean isPadded;

    Side(Operator input, boolean isPadded) {
      this.input = input;
      this.isPadded = isPadded;
    }

    /** Whether the equalities leave one row of it, which then adds nothing to the key. */
    boolean isLookedUp() {
      return input.key.stream()
          .allMatch(part -> keys.stream().anyMatch(key -> Exprs.bare(key).semanticEquals(part)));
    }

    List<Attribute> readFor(List<Attribute> needed) {
      return Shapes.both(Shapes.among(needed, input.output), Shapes.readBy(keys));
    }
  }

  private final Side left;
  private final Side right;
  private final Kind kind;
  private final Expression condition;
  private final Expression equalities;

  private Joining(Side left, Side right, Kind kind, Expression condition, Expression equalities) {
    super(
        Arrays.asList(left.input, right.input),
        kind.givesRight() ? Shapes.both(left.input.output, right.input.output) : left.input.output,
        keyOf(left, right, kind));
    this.left = left;
    this.right = right;
    this.kind = kind;
    this.condition = condition;
    this.equalities = equalities;
  }

  static Operator of(Operator leftInput, Operator rightInput, Kind kind, Expression condition) {
    Side left = new Side(leftInput, kind == Kind.LEFT_OUTER || kind == Kind.FULL_OUTER);
    Side right = new Side(rightInput, kind == Kind.FULL_OUTER);
    List<Expression> equalities = new ArrayList<>();
    for (Expression part : Exprs.conjuncts(condition)) {
      for (int side = 0;
          side < 2 && (part instanceof EqualTo || part instanceof EqualNullSafe);
          side++) {
        Expression ofLeft = part.children().apply(side);
        Expression ofRight = part.children().apply(1 - side);
        if (reads(ofLeft, leftInput) && reads(ofRight, rightInput)) {
          left.keys.add(ofLeft);
          right.keys.add(ofRight);
          equalities.add(part);
        }
      }
    }
    if (equalities.isEmpty()) {
      throw new NotFollowed("it has a join without an equality between its two sides");
    }
    if (!Shapes.among(leftInput.output, rightInput.output).isEmpty()) {
      throw new NotFollowed("both sides of a join know a column by the same id");
    }
    Joining join = new Joining(left, right, kind, condition, Exprs.and(equalities));
    return kind == Kind.FULL_OUTER ? join.withSharedKeys() : join;
  }

  private static boolean reads(Expression value, Operator input) {
    List<Attribute> read = Exprs.references(value);
    return !read.isEmpty() && Shapes.within(read, input.output);
  }

  private static List<Attribute> keyOf(Side left, Side right, Kind kind) {
    List<Attribute> ofLeft = left.input.key;
    List<Attribute> ofRight = right.input.key;
    if (kind == Kind.FULL_OUTER) {
      return Shapes.both(
          left.isLookedUp() ? Collections.emptyList() : ofLeft,
          right.isLookedUp() ? Collections.emptyList() : ofRight);
    }
    if (!kind.givesRight() || (right.isLookedUp() && !ofLeft.isEmpty())) {
      return ofLeft;
    }
    return kind == Kind.INNER && left.isLookedUp() && !ofRight.isEmpty()
        ? ofRight
        : Shapes.both(ofLeft, ofRight);
  }

  /** Only the join's keys, whichever side has them, can narrow both sides of a full join. */
  private Operator withSharedKeys() {
    List<NamedExpression> columns = new ArrayList<>(output);
    List<Attribute> all = new ArrayList<>(key);
    for (int i = 0; i < left.keys.size(); i++) {
      if (Shapes.canBeKey(left.keys.get(i).dataType())) {
        Alias shared = Exprs.alias(Arithmetic.orElse(left.keys.get(i), right.keys.get(i)), "key");
        columns.add(shared);
        all.add(shared.toAttribute());
      }
    }
    return new Projection(columns, this, all);
  }

  private Optional<Expression> sharedKey(Expression value, Side side) {
    return IntStream.range(0, left.keys.size())
        .filter(
            i ->
                value instanceof Coalesce
                    && (value.semanticEquals(Arithmetic.orElse(left.keys.get(i), right.keys.get(i)))
                        || value.semanticEquals(
                            Arithmetic.orElse(right.keys.get(i), left.keys.get(i)))))
        .mapToObj(side.keys::get)
        .findFirst();
  }

  private LogicalPlan join(LogicalPlan ofLeft, LogicalPlan ofRight) {
    return Plans.join(ofLeft, ofRight, kind.name(), condition);
  }

  /** Combines some rows of one side with the other side, of which it reads what may match them. */
  private LogicalPlan meeting(
      Side side, LogicalPlan rows, Moment at, BinaryOperator<LogicalPlan> combine) {
    Side other = side == left ? right : left;
    if (!at.isLarge(other.input)) {
      return combine.apply(rows, other.input.rows(at, Wanted.ALL));
    }
    Held held = at.hold(rows, side.keys);
    return combine.apply(held.rows(), other.input.rows(at, held.wanting(other.keys)));
  }

  @Override
  LogicalPlan rows(Moment at, Wanted wanted) {
    if (kind == Kind.FULL_OUTER) {
      return wanted.roughly(
          join(
              left.input.rows(at, wanted.mapped(value -> sharedKey(value, left))),
              right.input.rows(at, wanted.mapped(value -> sharedKey(value, right)))));
    }
    Wanted ofLeft = wanted.within(left.input.output);
    Wanted ofRight = kind == Kind.INNER ? wanted.within(right.input.output) : Wanted.ALL;
    LogicalPlan rows;
    if (ofLeft.readsColumns() == ofRight.readsColumns()) {
      rows = join(left.input.rows(at, ofLeft), right.input.rows(at, ofRight));
    } else if (ofLeft.readsColumns()) {
      rows = meeting(left, left.input.rows(at, ofLeft), at, this::join);
    } else {
      rows = meeting(right, right.input.rows(at, ofRight), at, (own, other) -> join(other, own));
    }
    return wanted.roughly(rows);
  }

  @Override
  LogicalPlan touched(Moment now, List<Attribute> needed) {
    List<LogicalPlan> parts = new ArrayList<>();
    boolean isReadTwice =
        left.input.hasChanged(now) && !Shapes.among(needed, right.input.output).isEmpty();
    Optional<LogicalPlan> ofRight =
        touchedOf(right, now, needed)
            .map(rows -> isReadTwice ? now.hold(rows, Collections.emptyList()).rows() : rows);
    touchedOf(left, now, needed)
        .ifPresent(rows -> parts.add(spread(left, rows, ofRight, now, needed)));
    ofRight.ifPresent(rows -> parts.add(spread(right, rows, Optional.empty(), now, needed)));
    return Shapes.union(parts);
  }

  private static Optional<LogicalPlan> touchedOf(Side side, Moment now, List<Attribute> needed) {
    return side.input.hasChanged(now)
        ? Optional.of(side.input.touched(now, side.readFor(needed)))
        : Optional.empty();
  }

  /**
   * Every row that one side's touched rows can have been part of, or are now.
   *
   * @param alsoOfOther rows that the other side may have lost
   */
  private LogicalPlan spread(
      Side side,
      LogicalPlan touched,
      Optional<LogicalPlan> alsoOfOther,
      Moment now,
      List<Attribute> needed) {
    Side other = side == left ? right : left;
    List<Attribute> ofSide = Shapes.among(needed, side.input.output);
    List<Attribute> ofOther = Shapes.among(needed, other.input.output);
    BinaryOperator<LogicalPlan> pair =
        (own, others) -> {
          List<LogicalPlan> candidates = new ArrayList<>();
          candidates.add(Plans.project(other.readFor(needed), others));
          alsoOfOther.ifPresent(candidates::add);
          return ofSide.isEmpty() && !side.isPadded
              ? Plans.join(Shapes.union(candidates), own, "left_semi", equalities)
              : Plans.join(
                  own,
                  Shapes.union(candidates),
                  side.isPadded ? "left_outer" : "inner",
                  equalities);
        };
    LogicalPlan pairs = ofOther.isEmpty() ? touched : meeting(side, touched, now, pair);
    List<List<Expression>> variants = new ArrayList<>();
    variants.add(new ArrayList<>(needed));
    if (side.isPadded && !ofOther.isEmpty()) {
      variants.add(padded(needed, ofOther));
    }
    if (other.isPadded && !ofSide.isEmpty()) {
      variants.add(padded(needed, ofSide));
    }
    return variants.size() == 1
        ? Plans.project(needed, pairs)
        : Expansion.expanded(variants, needed, pairs);
  }

  private static List<Expression> padded(List<Attribute> columns, List<Attribute> absent) {
    return columns.stream()
        .map(column -> Exprs.isAmong(column, absent) ? Shapes.nullLike(column) : column)
        .collect(Collectors.toList());
  }

  /** First the left side changes, against the earlier right side, and then that one changes. */
  @Override
  LogicalPlan signed(Moment now) {
    List<LogicalPlan> parts = new ArrayList<>();
    if (left.input.hasChanged(now)) {
      parts.add(meeting(left, left.input.signed(now), now.earlier(), this::join));
    }
    if (right.input.hasChanged(now) && kind == Kind.INNER) {
      parts.add(meeting(right, right.input.signed(now), now, (own, other) -> join(other, own)));
    } else if (right.input.hasChanged(now)) {
      Held keys = now.hold(right.input.touched(now, Shapes.readBy(right.keys)), right.keys);
      Wanted ofLeft = keys.wanting(left.keys);
      LogicalPlan met = ofLeft.exactly(left.input.rows(now, ofLeft));
      Wanted ofRight = keys.wanting(right.keys);
      parts.add(
          Shapes.difference(
              output,
              join(met, right.input.rows(now, ofRight)),
              join(met, right.input.rows(now.earlier(), ofRight))));
    }
    parts.replaceAll(part -> Plans.project(Shapes.withSign(output), part));
    return Shapes.union(parts);
  }

  @Override
  double bytesReached(Moment now, long joined, boolean counts) {
    return super.bytesReached(now, Math.max(joined, now.bytesOf(this)), counts);
  }

  @Override
  boolean canSign(Moment now) {
    return kind != Kind.FULL_OUTER && super.canSign(now);
  }

  @Override
  boolean gathers() {
    return true;
  }

  @Override
  Optional<List<Attribute>> updated(Moment now) {
    return updatedBeside(now, Exprs.references(condition));
  }
}
