package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Raise;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.RowStatement.Trait;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.DuplicatePolicy;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * Each form of INSERT as a MERGE. The sources have the table's columns, by {@link InsertedRows}.
 */
public final class Inserts {
  private Inserts() {}

  public static RowStatement append(String name, Target target, LogicalPlan source) {
    TableSchema schema = target.schema();
    List<Attribute> row = Plans.output(source).subList(0, target.columns().size());
    DuplicatePolicy policy = policyOf(schema);
    List<Clause> clauses = new ArrayList<>();
    if (policy != DuplicatePolicy.APPEND) {
      schema
          .deleteMarker()
          .ifPresent(
              marker -> clauses.add(new Clause(When.MATCHED, marker.of(row), Action.DELETE)));
    }
    if (policy == DuplicatePolicy.REPLACE) {
      List<Expression> values =
          new ComputedValues(target)
              .replacing(row, column -> InsertedRows.brought(source, target, column));
      clauses.add(new Clause(When.MATCHED, Exprs.TRUE, Action.UPDATE, values));
    } else if (policy == DuplicatePolicy.SKIP) {
      clauses.add(new Clause(When.MATCHED, Exprs.TRUE, Action.SKIP));
    } else if (!clauses.isEmpty()) {
      // The key check refuses this row.
      clauses.add(new Clause(When.MATCHED, Exprs.TRUE, Action.INSERT, row));
    }
    Expression on = clauses.isEmpty() ? Exprs.FALSE : target.hasIdentityOf(row);
    clauses.add(new Clause(When.NOT_MATCHED, Exprs.TRUE, Action.INSERT, row));
    return new RowStatement(name, target)
        .withSource(source, on)
        .withClauses(clauses)
        .withEventTime(
            schema.orderingFields().stream()
                .map(field -> field.of(row))
                .collect(Collectors.toList()))
        .with(Trait.APPENDS_BLINDLY, policy == DuplicatePolicy.APPEND)
        .with(
            Trait.KEEPS_NEWEST, policy == DuplicatePolicy.REPLACE || policy == DuplicatePolicy.SKIP)
        .with(
            Trait.PROTECTS_NEWER,
            schema.eventTime()
                && (policy == DuplicatePolicy.REPLACE || policy == DuplicatePolicy.SKIP))
        .with(Trait.COLLAPSES_DUPLICATES, policy == DuplicatePolicy.REPLACE);
  }

  /** Adds rows that were stored before as they are, any duplicate keys among them included. */
  public static RowStatement asTheyAre(String name, Target target, LogicalPlan rows) {
    return new RowStatement(name, target)
        .withSource(rows, Exprs.FALSE)
        .withClauses(
            Collections.singletonList(
                new Clause(When.NOT_MATCHED, Exprs.TRUE, Action.INSERT, Plans.output(rows))))
        .with(Trait.APPENDS_BLINDLY, true);
  }

  /** No setting may make a materialized view drop a row of its query. */
  private static DuplicatePolicy policyOf(TableSchema schema) {
    Definition table = schema.definition();
    if (!table.keyed()) {
      return DuplicatePolicy.APPEND;
    }
    return MaterializedViews.isOne(table)
        ? DuplicatePolicy.FAIL
        : DuplicatePolicy.of(
            table.settings(), !schema.orderingFields().isEmpty() || table.hasOwnMerger());
  }

  public static RowStatement overwrite(
      String name, Target target, LogicalPlan source, Expression removed) {
    return append(name, target, source).withRemoved(removed);
  }

  /** The condition that a row has the values of a PARTITION clause. */
  public static Expression inPartitions(Map<Attribute, Expression> fixed) {
    List<Expression> named = new ArrayList<>();
    fixed.forEach((column, value) -> named.add(Exprs.same(column, value)));
    return Exprs.and(named);
  }

  /** A table without partitions counts as one, so it keeps its rows if the source has none. */
  public static RowStatement overwritePartitions(Target target, LogicalPlan source) {
    return append("INSERT OVERWRITE", target, source).with(Trait.OVERWRITES_ITS_PARTITIONS, true);
  }

  /** Replaces the rows that pass the condition, which every new row must pass too. */
  public static RowStatement replaceWhere(Target target, LogicalPlan source, Expression condition) {
    if (condition.equals(Exprs.TRUE)) {
      return overwrite("INSERT OVERWRITE", target, source, condition);
    }
    if (!Exprs.isFunctionOf(condition, target.columns())) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "replace rows by " + condition.sql(),
          target.table().name(),
          "the condition must depend on the table's columns alone");
    }
    List<Attribute> row = Plans.output(source);
    Expression onNewRow =
        Exprs.rewrite(
            condition,
            part ->
                part instanceof Attribute
                    ? row.get(
                        FieldPath.indexOf(target.schema().columns(), ((Attribute) part).name()))
                    : part);
    LogicalPlan rows = passing(source, onNewRow, condition.sql(), target.table().name());
    return overwrite("INSERT REPLACE", target, rows, condition).with(Trait.COUNTS_REMOVED, true);
  }

  /** The rows, which fail the statement unless each passes the condition of its REPLACE WHERE. */
  public static LogicalPlan passing(
      LogicalPlan rows, Expression condition, String sql, String table) {
    Expression failure =
        new Raise(
            DataTypes.BooleanType,
            ErrorClass.HUDI_CHECK_VIOLATION,
            Arrays.asList(table, "REPLACE WHERE", sql));
    return Plans.filter(Exprs.ifElse(condition, Exprs.TRUE, failure), rows);
  }
}
