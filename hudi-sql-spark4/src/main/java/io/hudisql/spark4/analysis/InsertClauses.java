package io.hudisql.spark4.analysis;

import io.hudisql.planner.analysis.RowStatements;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.analysis.DataFrameWrite;
import io.hudisql.spark.analysis.InsertAnalysis;
import io.hudisql.spark.analysis.StatementRule;
import io.hudisql.spark.command.ChangeCommand;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What Spark 4.2 adds to INSERT: WITH SCHEMA EVOLUTION, and REPLACE with WHERE, ON or USING. */
final class InsertClauses implements StatementRule {
  private final SparkSession session;

  InsertClauses(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof InsertIntoStatement insert) || !insert.query().resolved()) {
      return Optional.empty();
    }
    boolean evolves = Scala.field(insert, "withSchemaEvolution").equals(Optional.of(true));
    Optional<Object> replaced = Scala.field(insert, "replaceCriteriaOpt");
    return evolves || replaced.isPresent()
        ? StatementRule.targetOf(insert.table())
            .map(target -> plan(insert, target, evolves, replaced))
        : Optional.empty();
  }

  private LogicalPlan plan(
      InsertIntoStatement insert, Target stored, boolean evolves, Optional<Object> replaced) {
    Target target =
        evolves ? DataFrameWrite.evolved(session, stored, newColumns(insert, stored)) : stored;
    // The analyzer completes the query, as it would have before a rule for a plain INSERT saw it.
    LogicalPlan query = Plans.prepare(session, insert.query()).analyzed();
    LogicalPlan rows =
        evolves && insert.byName() ? DataFrameWrite.withAllFields(query, target) : query;
    List<String> listed = Scala.list(insert.userSpecifiedCols());
    InsertAnalysis.checkOperation(target);
    return new ChangeCommand(
        replaced.isPresent()
            ? new ReplacingInsert(session, target, rows, listed, insert.byName())
                .statement(replaced.get())
            : new RowStatements(session, target)
                .insert(
                    insert.partitionSpec(),
                    listed,
                    insert.byName(),
                    rows,
                    insert.overwrite(),
                    insert.ifPartitionNotExists()));
  }

  /** The query's columns that the table may lack, under the names that it would give them. */
  private static LogicalPlan newColumns(InsertIntoStatement insert, Target target) {
    if (insert.byName()) {
      return insert.query();
    }
    List<Attribute> given = Plans.output(InsertedRows.withoutMetaColumns(insert.query()));
    List<String> listed = Scala.list(insert.userSpecifiedCols());
    if (!listed.isEmpty()) {
      return Plans.empty(
          IntStream.range(0, Math.min(listed.size(), given.size()))
              .filter(i -> FieldPath.indexOf(target.schema().columns(), listed.get(i)) < 0)
              .mapToObj(i -> given.get(i).withName(listed.get(i)))
              .toList());
    }
    long fixed =
        Scala.map(insert.partitionSpec()).values().stream()
            .filter(value -> value.isDefined())
            .count();
    return Plans.empty(given.stream().skip(Math.max(0, target.columns().size() - fixed)).toList());
  }
}
