package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.StagedChanges;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.JoinKeys;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.RowStatement.Trait;
import io.hudisql.planner.statement.Target;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * An INSERT that keeps the newest row of each key, where no stored row is left to meet. Keys seldom
 * repeat then, so its rows are staged as new at once, and ranked only if some do.
 */
final class FirstUpsert {
  private final RowStatement statement;
  private final Target target;
  private final JoinKeys keys;
  private final ExpressionPayload payload;

  FirstUpsert(RowStatement statement, JoinKeys keys) {
    this.statement = statement;
    this.target = statement.target();
    this.keys = keys;
    // Without ON, the key check notes which partitions must stay without these keys.
    RowStatement append =
        new RowStatement(statement.name(), target)
            .withSource(statement.source().get(), Exprs.FALSE)
            .withClauses(statement.clauses(Action.INSERT));
    payload = new ExpressionPayload(append, new JoinKeys(append), false);
  }

  /** Whether each row is staged as it comes, and none can fail for what only a winner must pass. */
  static boolean suits(RowStatement statement) {
    TableSchema schema = statement.target().schema();
    List<Clause> inserts = statement.clauses(Action.INSERT);
    return statement.is(Trait.KEEPS_NEWEST)
        && statement.is(Trait.COLLAPSES_DUPLICATES)
        && !statement.is(Trait.OVERWRITES_ITS_PARTITIONS)
        && inserts.size() == 1
        && inserts.get(0).condition().equals(Exprs.TRUE)
        && inserts.get(0).values().stream().filter(Attribute.class::isInstance).distinct().count()
            == schema.columns().length()
        && Constraints.of(schema.definition()).isEmpty()
        && !schema.deleteMarker().isPresent()
        && !schema.definition().hasOwnMerger()
        && schema.orderingFields().stream().noneMatch(FieldPath::isNested);
  }

  void stage(StagedChanges changes) {
    JoinedRows rows = JoinedRows.ofOneSide(statement.source().get(), target, When.NOT_MATCHED);
    changes.add(payload.over(rows, Collections.emptyList(), false));
    if (changes.repeatedKeyHashes().surplus() > 0) {
      List<Attribute> values =
          statement.clauses(Action.INSERT).get(0).values().stream()
              .map(Attribute.class::cast)
              .collect(Collectors.toList());
      changes.replace(values, this::newestOfEachKey);
    }
  }

  private LogicalPlan newestOfEachKey(LogicalPlan staged) {
    Alias id = Exprs.alias(Exprs.rowId(), "_source_row");
    JoinedRows rows =
        new JoinedRows(
            Plans.append(staged, Collections.singletonList(id)),
            target,
            id.toAttribute(),
            EnumSet.of(When.NOT_MATCHED));
    return new Precedence(statement, keys).settle(rows, payload, true, false, false);
  }
}
