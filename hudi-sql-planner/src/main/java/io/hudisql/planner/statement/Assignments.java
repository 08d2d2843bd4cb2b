package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Raise;
import io.hudisql.planner.compat.StoreAssignment;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import scala.collection.Seq;

/**
 * Fits values to a table's columns: by Spark's store-assignment rules, with our errors for NULL.
 */
public final class Assignments {
  private final Target target;
  private final ComputedValues computed;

  public Assignments(Target target) {
    this.target = target;
    this.computed = new ComputedValues(target);
  }

  /** A value for each column, from an UPDATE's SET list. */
  public List<Expression> forUpdate(List<Assigned> assignments) {
    return finish(computed.updated(aligned(assignments)));
  }

  /** The same for values that only say which rows are meant, so that none is computed. */
  public List<Expression> forLookup(List<Assigned> assignments) {
    return finish(aligned(assignments));
  }

  private List<Expression> aligned(List<Assigned> assignments) {
    assignments.forEach(this::checkAssignable);
    return StoreAssignment.LINE.forUpdate(target.table().name(), target.columns(), assignments);
  }

  /** A value for each column, from a MERGE's INSERT list. */
  public List<Expression> forInsert(List<Assigned> assignments) {
    assignments.forEach(this::checkAssignable);
    List<Assigned> all = withDefaults(assignments, column -> true);
    return finish(
        computed.inserted(
            StoreAssignment.LINE.forInsert(target.table().name(), target.columns(), all)));
  }

  /** The same for a stored row that such a row replaces. */
  public List<Expression> forReplacement(List<Assigned> assignments) {
    return forUpdate(withDefaults(assignments, column -> !computed.isComputed(column)));
  }

  private List<Assigned> withDefaults(List<Assigned> assignments, IntPredicate wanted) {
    List<Assigned> all = new ArrayList<>(assignments);
    for (int i = 0; i < target.columns().size(); i++) {
      AttributeReference column = target.columns().get(i);
      if (wanted.test(i)
          && assignments.stream()
              .noneMatch(assignment -> assignment.key().references().contains(column))) {
        all.add(new Assigned(column, StoreAssignment.LINE.defaultOf(column)));
      }
    }
    return all;
  }

  private void checkAssignable(Assigned assignment) {
    // A name such as current_date resolves to a function where no column has it.
    if (assignment.key().references().isEmpty()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "assign to " + assignment.key().sql(), target.table().name(), "it is not a column");
    }
    for (Attribute column : Exprs.references(assignment.key())) {
      if (!Exprs.isAmong(column, target.columns())) {
        throw ErrorClass.HUDI_META_COLUMN_ASSIGNED.with(target.table().name(), column.name());
      }
    }
  }

  private List<Expression> finish(List<Expression> aligned) {
    return IntStream.range(0, aligned.size())
        .mapToObj(
            i ->
                aligned.get(i).equals(target.columns().get(i))
                    ? aligned.get(i)
                    : checked(aligned.get(i), computed.declared(i)))
        .collect(Collectors.toList());
  }

  /**
   * An aligned value, checked for NULL under every policy and with an error that names the column.
   */
  public Expression checked(Expression aligned, Attribute column) {
    String table = target.table().name();
    Expression value =
        Exprs.rewrite(
            aligned,
            part ->
                part instanceof AssertNotNull
                    ? Raise.ifNull(
                        ((AssertNotNull) part).child(),
                        table,
                        path(((AssertNotNull) part).walkedTypePath(), column),
                        "it is declared NOT NULL")
                    : part);
    boolean unchecked = !column.nullable() && value.nullable();
    return unchecked ? Raise.ifNull(value, table, column.name(), "it is declared NOT NULL") : value;
  }

  private static String path(Seq<String> parts, Attribute column) {
    return parts.isEmpty() ? column.name() : parts.mkString(".");
  }

  /** As in Spark's own tables, an empty string in a partition column is NULL. */
  public Expression stored(Expression value, int column) {
    AttributeReference attribute = target.columns().get(column);
    boolean inPath =
        new Partitioning(target.schema())
            .columnsInPath().stream().anyMatch(field -> field.column() == column);
    if (!inPath || !(value.dataType() instanceof StringType)) {
      return value;
    }
    return checked(
        Exprs.ifElse(
            Exprs.equal(value, Exprs.text("")), Exprs.literal(null, DataTypes.StringType), value),
        attribute);
  }
}
