package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Raise;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.ComputedColumns;
import io.hudisql.planner.schema.Formula;
import io.hudisql.planner.schema.Identity;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;

/**
 * Puts the values of generated and identity columns into a row of expressions. Such a column comes
 * in with what the statement gives it. DEFAULT, and NULL in a source, ask for the computed value.
 */
public final class ComputedValues {
  private final Target target;
  private final StructField[] columns;
  private final Map<Integer, Formula> formulas = new HashMap<>();

  public ComputedValues(Target target) {
    this.target = target;
    this.columns = target.schema().columns().fields();
  }

  public boolean isComputed(int column) {
    return ComputedColumns.isComputed(columns[column]);
  }

  public boolean isGenerated(int column) {
    return ComputedColumns.isGenerated(columns[column]);
  }

  /** The column with the NOT NULL that its attribute lacks if it is computed. */
  Attribute declared(int column) {
    return target.columns().get(column).withNullability(columns[column].nullable());
  }

  /** What a column is given by a statement that leaves it out. */
  Expression nothing(int column) {
    return Exprs.literal(null, columns[column].dataType());
  }

  /** Spark turns DEFAULT into a NULL of the column's type. One that was written has no type. */
  static boolean isWrittenNull(Expression given) {
    return (given instanceof Cast ? given.children().head() : given).dataType() instanceof NullType;
  }

  /** For a new row. */
  List<Expression> inserted(List<? extends Expression> given) {
    List<Expression> row = new ArrayList<>(given);
    forEachIdentity((column, identity) -> row.set(column, next(identity, row.get(column))));
    forEachGenerated(column -> row.set(column, generated(column, row, row.get(column))));
    return row;
  }

  /** For a stored row, in which a column that is not assigned has its own attribute. */
  List<Expression> updated(List<Expression> given) {
    List<Expression> row = new ArrayList<>(given);
    IntPredicate assigned = column -> !given.get(column).semanticEquals(stored(column));
    forEachIdentity(
        (column, identity) ->
            row.set(
                column, assigned.test(column) ? kept(column, row.get(column)) : stored(column)));
    forEachGenerated(
        column -> {
          if (assigned.test(column)) {
            row.set(column, generated(column, row, row.get(column)));
          } else if (inputsOf(column).stream().anyMatch(assigned::test)) {
            row.set(column, generated(column, row));
          } else {
            row.set(column, stored(column));
          }
        });
    return row;
  }

  /**
   * For a stored row that a new one replaces. It keeps its identities.
   *
   * @param brought the value that the statement gave an identity column, if any
   */
  List<Expression> replacing(
      List<? extends Expression> inserted, IntFunction<Optional<Attribute>> brought) {
    List<Expression> row = new ArrayList<>(inserted);
    Set<Integer> identities = new HashSet<>();
    forEachIdentity(
        (column, identity) -> {
          if (target.identityFields().stream().noneMatch(field -> field.column() == column)) {
            identities.add(column);
            row.set(
                column,
                brought.apply(column).map(given -> kept(column, given)).orElse(stored(column)));
          }
        });
    forEachGenerated(
        column -> {
          if (!identities.isEmpty() && !Collections.disjoint(inputsOf(column), identities)) {
            row.set(column, generated(column, row));
          }
        });
    return row;
  }

  /** The columns that a generated one reads. */
  public List<Integer> inputsOf(int column) {
    return formula(column).inputs();
  }

  /** A generated column's value in this row. */
  public Expression generated(int column, List<Expression> row) {
    return generated(column, row, nothing(column));
  }

  private Expression generated(int column, List<Expression> row, Expression given) {
    Expression value = call(formula(column), row, given, columns[column].dataType());
    return isWrittenNull(given)
        ? Exprs.ifElse(
            Exprs.isNull(value), nothing(column), raise(columns[column], "a row has NULL there"))
        : value;
  }

  /** Makes a generated column's value read this row, so that none of its inputs is drawn twice. */
  public Expression reading(Expression value, List<Expression> row) {
    return Exprs.rewrite(
        value,
        part ->
            part instanceof Computed && ((Computed) part).body() instanceof Formula
                ? call(
                    (Formula) ((Computed) part).body(),
                    row,
                    part.children().last(),
                    part.dataType())
                : part);
  }

  private Expression call(Formula formula, List<Expression> row, Expression given, DataType type) {
    Assignments assignments = new Assignments(target);
    List<Expression> arguments = new ArrayList<>();
    formula.inputs().forEach(input -> arguments.add(assignments.stored(row.get(input), input)));
    arguments.add(given);
    return new Computed(Scala.seq(arguments), type, formula);
  }

  private Expression next(Identity identity, Expression given) {
    StructField column = identity.column();
    Expression none = Exprs.literal(null, column.dataType());
    if (isWrittenNull(given) || (identity.isAlways() && !given.nullable())) {
      throw refusal(column, "the statement gives it " + (given.nullable() ? "NULL" : "a value"));
    }
    Expression next =
        new Computed(Scala.seqOf(identity.isAlways() ? none : given), column.dataType(), identity);
    return identity.isAlways() && !given.equals(none)
        ? Exprs.ifElse(Exprs.isNull(given), next, raise(column, "a new row has a value there"))
        : next;
  }

  /** A source may repeat a row's identity, as one does that was read from the table. */
  private Expression kept(int column, Expression given) {
    String reason = "a row's identity cannot change";
    if (Exprs.references(given).stream().allMatch(read -> Exprs.isAmong(read, target.all()))) {
      throw refusal(columns[column], reason);
    }
    return Exprs.ifElse(
        Exprs.not(Exprs.equal(given, stored(column))),
        raise(columns[column], reason),
        stored(column));
  }

  private Expression stored(int column) {
    return target.columns().get(column);
  }

  private Formula formula(int column) {
    return formulas.computeIfAbsent(
        column,
        unused -> Formula.of(target.table().name(), target.schema().columns(), columns[column]));
  }

  private void forEachIdentity(BiConsumer<Integer, Identity> action) {
    for (int column = 0; column < columns.length; column++) {
      Optional<Identity> identity = Identity.of(columns[column]);
      if (identity.isPresent()) {
        action.accept(column, identity.get());
      }
    }
  }

  private void forEachGenerated(IntConsumer action) {
    IntStream.range(0, columns.length).filter(this::isGenerated).forEach(action);
  }

  private List<String> misuse(StructField column, String reason) {
    return Arrays.asList(
        target.table().name(), column.name(), ComputedColumns.clauseOf(column).get(), reason);
  }

  private Expression raise(StructField column, String reason) {
    return new Raise(
        column.dataType(), ErrorClass.HUDI_COMPUTED_COLUMN_ASSIGNED, misuse(column, reason));
  }

  private HudiSqlException refusal(StructField column, String reason) {
    return ErrorClass.HUDI_COMPUTED_COLUMN_ASSIGNED.with(misuse(column, reason).toArray());
  }
}
