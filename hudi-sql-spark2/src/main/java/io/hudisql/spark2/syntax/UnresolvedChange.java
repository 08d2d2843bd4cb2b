package io.hudisql.spark2.syntax;

import io.hudisql.parser.DeleteStatement;
import io.hudisql.parser.Fragment;
import io.hudisql.parser.MergeClause;
import io.hudisql.parser.MergeStatement;
import io.hudisql.parser.RowChangeStatement;
import io.hudisql.parser.UpdateStatement;
import io.hudisql.spark2.compat.ParsedStatement;
import io.hudisql.spark2.compat.Spark2Parsing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** MERGE, UPDATE or DELETE: our grammar's frame, and what Spark's parser makes of its fragments. */
public final class UnresolvedChange extends ParsedStatement {
  private final RowChangeStatement statement;
  private final Map<Fragment, Expression> expressions = new HashMap<>();
  private final TableIdentifier target;
  private final @Nullable LogicalPlan withClause;
  private @Nullable LogicalPlan source;

  UnresolvedChange(RowChangeStatement statement, StatementFragments fragments)
      throws ParseException {
    this.statement = statement;
    target = fragments.tableName(statement.target().name());
    withClause =
        statement.withClause().isPresent()
            ? fragments.withClause(statement.withClause().get())
            : null;
    List<Fragment> written = new ArrayList<>();
    if (statement instanceof MergeStatement) {
      MergeStatement merge = (MergeStatement) statement;
      source = fragments.relation(merge.source());
      written.add(merge.condition());
      for (MergeClause clause : merge.clauses()) {
        clause.condition().ifPresent(written::add);
        clause.assignments().forEach(assignment -> written.add(assignment.value()));
      }
    } else if (statement instanceof UpdateStatement) {
      ((UpdateStatement) statement)
          .assignments()
          .forEach(assignment -> written.add(assignment.value()));
      ((UpdateStatement) statement).condition().ifPresent(written::add);
    } else {
      ((DeleteStatement) statement).condition().ifPresent(written::add);
    }
    for (Fragment fragment : written) {
      expressions.put(fragment, fragments.expression(fragment));
    }
  }

  public RowChangeStatement statement() {
    return statement;
  }

  public TableIdentifier target() {
    return target;
  }

  /** A MERGE's. */
  public LogicalPlan source() {
    return seeingNamedQueries(Objects.requireNonNull(source));
  }

  public Expression expression(Fragment fragment) {
    return Objects.requireNonNull(expressions.get(fragment));
  }

  /** The plan, under the statement's WITH clause. */
  public LogicalPlan seeingNamedQueries(LogicalPlan plan) {
    return withClause == null ? plan : Spark2Parsing.underWithClause(withClause, plan);
  }
}
