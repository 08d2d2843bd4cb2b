package io.hudisql.spark.analysis;

import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.schema.FieldPath;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.statement.Assignments;
import io.hudisql.spark.statement.Clause;
import io.hudisql.spark.statement.Clause.Action;
import io.hudisql.spark.statement.Clause.When;
import io.hudisql.spark.statement.JoinKeys;
import io.hudisql.spark.statement.RowStatement;
import io.hudisql.spark.statement.RowStatement.Trait;
import io.hudisql.spark.statement.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.DeleteAction;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** MERGE INTO. */
final class MergeAnalysis implements StatementRule {
  private final SparkSession session;

  MergeAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof MergeIntoTable)
        || !node.childrenResolved()
        || !((MergeIntoTable) node).duplicateResolved()) {
      return Optional.empty();
    }
    MergeIntoTable merge = (MergeIntoTable) node;
    return StatementRule.targetOf(merge.targetTable())
        .map(
            target ->
                StatementRule.isReady(merge)
                    ? new ChangeCommand(statement(merge, target))
                    : new MergeScopes(session.sessionState().analyzer(), merge, target.columns())
                        .resolve());
  }

  private RowStatement statement(MergeIntoTable merge, Target target) {
    List<Clause> clauses = new ArrayList<>();
    Scala.list(merge.matchedActions())
        .forEach(action -> clauses.add(clause(When.MATCHED, action, target)));
    Scala.list(merge.notMatchedActions())
        .forEach(action -> clauses.add(clause(When.NOT_MATCHED, action, target)));
    Scala.list(merge.notMatchedBySourceActions())
        .forEach(action -> clauses.add(clause(When.NOT_MATCHED_BY_SOURCE, action, target)));
    RowStatement statement =
        new RowStatement("MERGE", target)
            .withSource(
                merge.sourceTable(), RowExpressions.condition(merge.mergeCondition(), "ON", target))
            .withClauses(clauses);
    List<Expression> eventTime = eventTime(statement);
    if (eventTime.isEmpty()) {
      return statement;
    }
    JoinKeys keys = new JoinKeys(statement);
    boolean onTheKey =
        target.schema().keys().stream()
            .allMatch(key -> keys.sourceFor(key.of(target.columns())).isPresent());
    boolean readsTarget =
        Scala.stream(merge.matchedActions())
            .filter(UpdateAction.class::isInstance)
            .flatMap(update -> Scala.stream(((UpdateAction) update).assignments()))
            .flatMap(assignment -> Exprs.references(assignment.value()).stream())
            .anyMatch(read -> Exprs.isAmong(read, target.all()));
    return statement
        .withEventTime(eventTime)
        .with(Trait.KEEPS_NEWEST, onTheKey && !readsTarget)
        .with(Trait.PROTECTS_NEWER, target.schema().eventTime());
  }

  private static Clause clause(When when, MergeAction action, Target target) {
    Expression condition =
        RowExpressions.condition(
            Scala.optional(action.condition()).orElse(Exprs.TRUE), "WHEN", target);
    if (action instanceof DeleteAction) {
      return new Clause(when, condition, Action.DELETE);
    }
    Clause clause =
        action instanceof UpdateAction
            ? new Clause(
                when,
                condition,
                Action.UPDATE,
                new Assignments(target)
                    .forUpdate(Scala.list(((UpdateAction) action).assignments())))
            : new Clause(
                when,
                condition,
                Action.INSERT,
                new Assignments(target)
                    .forInsert(Scala.list(((InsertAction) action).assignments())));
    clause.values().forEach(value -> RowExpressions.check(value, "an assignment", target));
    return clause;
  }

  /** The source's value for each ordering field; none if the statement is plain SQL. */
  private List<Expression> eventTime(RowStatement statement) {
    List<Attribute> source = Plans.output(statement.source().get());
    List<Clause> writes =
        statement.clauses().stream()
            .filter(
                clause ->
                    clause.when() != When.NOT_MATCHED_BY_SOURCE && clause.action() != Action.DELETE)
            .collect(Collectors.toList());
    boolean onlyDeletes = statement.clauses(Action.DELETE).size() == statement.clauses().size();
    List<Expression> times = new ArrayList<>();
    if (writes.isEmpty() && !(onlyDeletes && statement.has(When.MATCHED))) {
      return times;
    }
    for (FieldPath field : statement.target().schema().orderingFields()) {
      Optional<Expression> time =
          writes.isEmpty() ? namedLike(field, source) : assignedByAll(field, writes, source);
      if (!time.isPresent()) {
        return new ArrayList<>();
      }
      times.add(time.get());
    }
    return times;
  }

  private Optional<Expression> namedLike(FieldPath field, List<Attribute> source) {
    StructType columns =
        new StructType(
            source.stream()
                .map(column -> DataTypes.createStructField(column.name(), column.dataType(), true))
                .toArray(StructField[]::new));
    return FieldPath.find(columns, field.name())
        .map(
            found ->
                Exprs.cast(
                    found.of(source),
                    field.type(),
                    Sessions.conf(session).sessionLocalTimeZone(),
                    true));
  }

  private static Optional<Expression> assignedByAll(
      FieldPath field, List<Clause> writes, List<Attribute> source) {
    List<Expression> values =
        writes.stream()
            .map(clause -> Exprs.simplifyFields(field.of(clause.values())))
            .collect(Collectors.toList());
    Expression first = values.get(0);
    boolean same =
        values.stream().allMatch(value -> Exprs.bare(value).semanticEquals(Exprs.bare(first)));
    return same && !first.references().isEmpty() && Exprs.isFunctionOf(first, source)
        ? Optional.of(first)
        : Optional.empty();
  }
}
