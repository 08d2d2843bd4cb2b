package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** The parts of ON that equate something of the target with something of the source. */
public final class JoinKeys {
  private final List<Expression> targetSides = new ArrayList<>();
  private final List<Expression> sourceSides = new ArrayList<>();
  private final BitSet nullSafe = new BitSet();
  private final List<Expression> targetOnly = new ArrayList<>();
  private boolean onlyEqualities = true;

  public JoinKeys(RowStatement statement) {
    List<AttributeReference> target = statement.target().all();
    List<Attribute> source = statement.source().map(Plans::output).orElse(Collections.emptyList());
    for (Expression conjunct : Exprs.conjuncts(statement.on())) {
      boolean equality = conjunct instanceof EqualTo || conjunct instanceof EqualNullSafe;
      if (Exprs.isFunctionOf(conjunct, target)) {
        targetOnly.add(conjunct);
        onlyEqualities = false;
      } else if (!equality
          || !(add(conjunct, 0, target, source) || add(conjunct, 1, target, source))) {
        onlyEqualities = false;
      }
    }
  }

  private boolean add(
      Expression equality,
      int targetSide,
      List<AttributeReference> target,
      List<Attribute> source) {
    Expression left = equality.children().apply(targetSide);
    Expression right = equality.children().apply(1 - targetSide);
    boolean fits =
        !left.references().isEmpty()
            && Exprs.isFunctionOf(left, target)
            && Exprs.isFunctionOf(right, source);
    if (fits) {
      nullSafe.set(targetSides.size(), equality instanceof EqualNullSafe);
      targetSides.add(left);
      sourceSides.add(right);
    }
    return fits;
  }

  public List<Expression> targetSides() {
    return targetSides;
  }

  public List<Expression> sourceSides() {
    return sourceSides;
  }

  public boolean isNullSafe(int index) {
    return nullSafe.get(index);
  }

  /** The parts of ON that read only the target. */
  public List<Expression> targetOnly() {
    return targetOnly;
  }

  /** The source's expression that ON equates with a target column or field. */
  public Optional<Expression> sourceFor(Expression column) {
    return IntStream.range(0, targetSides.size())
        .filter(i -> Exprs.bare(targetSides.get(i)).semanticEquals(column))
        .mapToObj(sourceSides::get)
        .findFirst();
  }

  /** Whether ON equates the target column with this very value. */
  public boolean equates(Expression column, Expression value) {
    return IntStream.range(0, targetSides.size()).anyMatch(i -> pairs(i, column, value));
  }

  /**
   * Whether a source row without a match proves that no stored row has these values in these
   * columns.
   */
  public boolean provesAbsent(List<Expression> columns, List<Expression> values) {
    return onlyEqualities
        && IntStream.range(0, targetSides.size())
            .allMatch(
                i ->
                    IntStream.range(0, columns.size())
                        .anyMatch(column -> pairs(i, columns.get(column), values.get(column))));
  }

  private boolean pairs(int index, Expression column, Expression value) {
    return Exprs.bare(targetSides.get(index)).semanticEquals(column)
        && Exprs.bare(sourceSides.get(index)).semanticEquals(Exprs.bare(value));
  }
}
