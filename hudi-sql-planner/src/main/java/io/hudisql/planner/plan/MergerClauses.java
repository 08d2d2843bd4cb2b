package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.ComputedValues;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * On a table with a merger of its own, gives the clauses that take a whole source row (those of
 * INSERT, and MERGE's {@code SET *} and {@code INSERT *}) the merger's result in its place.
 */
final class MergerClauses {
  private final RowStatement statement;
  private final Target target;
  private final ComputedValues computed;

  MergerClauses(RowStatement statement) {
    this.statement = statement;
    this.target = statement.target();
    this.computed = new ComputedValues(target);
  }

  boolean areNeeded() {
    return target.schema().definition().hasOwnMerger()
        && statement.clauses().stream().anyMatch(this::takesWholeRow);
  }

  private boolean takesWholeRow(Clause clause) {
    return !clause.values().isEmpty()
        && (clause.action() == Action.UPDATE) == (clause.when() == When.MATCHED)
        && clause.when() != When.NOT_MATCHED_BY_SOURCE
        && IntStream.range(0, target.columns().size())
            .filter(column -> !computed.isComputed(column))
            .allMatch(
                column ->
                    isSourceColumn(
                        clause.values().get(column), target.columns().get(column).name()));
  }

  /** Whether the value is the source's column of this name, with at most casts and checks. */
  private boolean isSourceColumn(Expression value, String name) {
    List<Attribute> read = Exprs.references(value);
    return !read.isEmpty()
        && read.stream()
            .allMatch(
                column ->
                    column.name().equalsIgnoreCase(name) && !Exprs.isAmong(column, target.all()));
  }

  /**
   * The column that holds {@link MergedRow}'s result, for the rows that such a clause takes.
   *
   * @param rivals what the source rows for one key share; none if no key repeats
   */
  Alias mergedRow(JoinedRows rows, List<Expression> rivals) {
    Expression none = Exprs.literal(null, target.schema().columns().asNullable());
    List<Expression> conditions = new ArrayList<>();
    List<Expression> sourceRows = new ArrayList<>();
    for (Clause clause : statement.clauses()) {
      if (rows.mayBe(clause.when())) {
        conditions.add(rows.is(clause.when(), clause.condition()));
        sourceRows.add(takesWholeRow(clause) ? struct(clause.values()) : none);
      }
    }
    Expression given = Exprs.firstOf(conditions, sourceRows, none);
    List<Expression> oldestFirst = new ArrayList<>(statement.eventTime());
    oldestFirst.add(rows.sourceRow());
    Expression stored =
        rows.mayBe(When.MATCHED)
            ? Exprs.ifElse(rows.is(When.MATCHED, Exprs.TRUE), struct(target.columns()), none)
            : none;
    Expression all =
        rivals.isEmpty() ? Exprs.array(given) : Exprs.collected(given, rivals, oldestFirst);
    MergedRow body = new MergedRow(target.schema());
    return Exprs.alias(
        new Computed(Scala.seq(Arrays.asList(stored, all)), body.type(), body), "merged");
  }

  private Expression struct(List<? extends Expression> values) {
    List<Expression> fields = new ArrayList<>();
    for (int column = 0; column < values.size(); column++) {
      fields.add(Exprs.text(target.columns().get(column).name()));
      fields.add(values.get(column));
    }
    return Exprs.namedStruct(fields);
  }

  /**
   * The statement's clauses over that column.
   *
   * @param isOlder whether a source row loses to its stored row, where the merger does not judge
   */
  List<Clause> clauses(Attribute merged, Expression isOlder) {
    List<Clause> clauses = new ArrayList<>();
    for (Clause clause : statement.clauses()) {
      When when = clause.when();
      if (!takesWholeRow(clause)) {
        if (when == When.MATCHED) {
          clauses.add(new Clause(when, Exprs.and(clause.condition(), isOlder), Action.SKIP));
        }
        clauses.add(clause);
        continue;
      }
      clauses.add(
          new Clause(
              when,
              Exprs.and(clause.condition(), Exprs.field(merged, MergedRow.IS_GONE)),
              when == When.MATCHED ? Action.DELETE : Action.SKIP));
      clauses.add(
          new Clause(
              when,
              Exprs.and(clause.condition(), Exprs.field(merged, MergedRow.IS_UNCHANGED)),
              Action.SKIP));
      List<Expression> values = new ArrayList<>(clause.values());
      for (int column = 0; column < values.size(); column++) {
        int index = column;
        // A merger does not move a row, and the planner knows the source's key from the join.
        if (!computed.isComputed(column)
            && target.identityFields().stream()
                .noneMatch(field -> !field.isNested() && field.column() == index)) {
          values.set(column, Exprs.field(merged, MergedRow.FIRST_VALUE + column));
        }
      }
      IntStream.range(0, values.size())
          .filter(computed::isGenerated)
          .forEach(column -> values.set(column, computed.generated(column, values)));
      clauses.add(new Clause(when, clause.condition(), clause.action(), values));
    }
    return clauses;
  }
}
