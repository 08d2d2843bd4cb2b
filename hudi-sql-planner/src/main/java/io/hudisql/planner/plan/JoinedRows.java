package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/** Rows of the target, of the source, or of both side by side. */
final class JoinedRows {
  private final LogicalPlan plan;
  private final Attribute slice;
  private final Expression sourceRow;
  private final Set<When> kinds;

  /**
   * @param sourceRow the id of the row's source row
   * @param kinds the kinds of row that {@code plan} may give
   */
  JoinedRows(LogicalPlan plan, Target target, Expression sourceRow, Set<When> kinds) {
    this(plan, target.slice(), sourceRow, kinds);
  }

  private JoinedRows(LogicalPlan plan, Attribute slice, Expression sourceRow, Set<When> kinds) {
    this.plan = plan;
    this.slice = slice;
    this.sourceRow = sourceRow;
    this.kinds = kinds;
  }

  static JoinedRows ofOneSide(LogicalPlan plan, Target target, When kind) {
    return new JoinedRows(plan, target, Exprs.literal(null, DataTypes.LongType), EnumSet.of(kind));
  }

  JoinedRows withColumn(Alias column) {
    return new JoinedRows(
        Plans.append(plan, Collections.singletonList(column)), slice, sourceRow, kinds);
  }

  LogicalPlan plan() {
    return plan;
  }

  Expression sourceRow() {
    return sourceRow;
  }

  boolean mayBe(When kind) {
    return kinds.contains(kind);
  }

  /** A target attribute, or NULL where these rows have no target side at all. */
  Expression ofTarget(Attribute attribute) {
    return mayBe(When.MATCHED) || mayBe(When.NOT_MATCHED_BY_SOURCE)
        ? attribute
        : Exprs.literal(null, attribute.dataType());
  }

  /** Whether a row is of this kind and passes the condition, which is tried on no other kind. */
  Expression is(When kind, Expression condition) {
    List<Expression> tests = new ArrayList<>();
    if (kinds.size() > 1) {
      tests.add(kind == When.NOT_MATCHED ? Exprs.isNull(slice) : Exprs.isNotNull(slice));
      tests.add(
          kind == When.NOT_MATCHED_BY_SOURCE
              ? Exprs.isNull(sourceRow)
              : Exprs.isNotNull(sourceRow));
    }
    tests.add(condition);
    return Exprs.and(tests);
  }
}
