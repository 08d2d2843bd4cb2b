package io.hudisql.spark.statement;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Raise;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.schema.Partitioning;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.AssignmentUtils;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import scala.collection.Seq;

/**
 * Fits values to a table's columns: by Spark's store-assignment rules, with our errors for NULL.
 */
public final class Assignments {
  private final Target target;

  public Assignments(Target target) {
    this.target = target;
  }

  /** A value for each column, from an UPDATE's SET list. */
  public List<Expression> forUpdate(List<Assignment> assignments) {
    assignments.forEach(this::checkAssignable);
    return finish(
        Scala.list(
            AssignmentUtils.alignUpdateAssignments(
                Scala.seq(target.columns()), Scala.seq(assignments))));
  }

  /** A value for each column, from a MERGE's INSERT list. */
  public List<Expression> forInsert(List<Assignment> assignments) {
    assignments.forEach(this::checkAssignable);
    List<Assignment> all = new ArrayList<>(assignments);
    for (AttributeReference column : target.columns()) {
      if (assignments.stream()
          .noneMatch(assignment -> assignment.key().references().contains(column))) {
        all.add(new Assignment(column, defaultOf(column)));
      }
    }
    return finish(
        Scala.list(
            AssignmentUtils.alignInsertAssignments(Scala.seq(target.columns()), Scala.seq(all))));
  }

  /** The column's DEFAULT, or else NULL. */
  public static Expression defaultOf(Attribute column) {
    return withoutAliases(ResolveDefaultColumns.getDefaultValueExprOrNullLit(column));
  }

  private void checkAssignable(Assignment assignment) {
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

  private List<Expression> finish(List<Assignment> aligned) {
    return IntStream.range(0, aligned.size())
        .mapToObj(i -> checked(aligned.get(i).value(), target.columns().get(i)))
        .collect(Collectors.toList());
  }

  /**
   * An aligned value, checked for NULL under every policy and with an error that names the column.
   */
  public Expression checked(Expression aligned, Attribute column) {
    String table = target.table().name();
    Expression value =
        Exprs.rewrite(
            withOwnErrors(withoutAliases(aligned)),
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

  /** Spark's overflow check would report any arithmetic error inside the value as an overflow. */
  private static Expression withOwnErrors(Expression value) {
    return Exprs.rewrite(
        value,
        part ->
            part instanceof CheckOverflowInTableInsert
                    && Scala.stream(part.children().head().children())
                        .anyMatch(cast -> cast.children().nonEmpty())
                ? part.children().head()
                : part);
  }

  private static String path(Seq<String> parts, Attribute column) {
    return parts.isEmpty() ? column.name() : parts.mkString(".");
  }

  private static Expression withoutAliases(Expression value) {
    return Exprs.rewrite(value, part -> part instanceof Alias ? ((Alias) part).child() : part);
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
        new If(
            new EqualTo(value, Exprs.text("")), Exprs.literal(null, DataTypes.StringType), value),
        attribute);
  }
}
