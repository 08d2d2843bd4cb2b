package io.hudisql.spark.syntax;

import io.hudisql.parser.StatementText;
import io.hudisql.parser.TableCommand.Kind;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.compat.UnresolvedNode;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** {@code (DESCRIBE HISTORY child)} or {@code (DESCRIBE DETAIL child)}, as a subquery. */
public final class UnresolvedDescription extends UnresolvedNode {
  private final Kind kind;

  private UnresolvedDescription(Kind kind, LogicalPlan table, List<Expression> limit) {
    super(Collections.singletonList(table), limit);
    this.kind = kind;
  }

  /** Puts this node in place of each query that {@link StatementText} has written for one. */
  static LogicalPlan mark(LogicalPlan plan) {
    return Plans.rewrite(
        plan, node -> Parsing.rewriteNamedQueries(markNode(node), UnresolvedDescription::mark));
  }

  private static LogicalPlan markNode(LogicalPlan node) {
    if (node instanceof LocalLimit
        && node.children().head() instanceof UnresolvedDescription
        && node.children().head().expressions().isEmpty()) {
      // Each version that is listed costs a read.
      UnresolvedDescription all = (UnresolvedDescription) node.children().head();
      return node.withNewChildren(
          Scala.seqOf(
              new UnresolvedDescription(
                  all.kind,
                  all.child(),
                  Collections.singletonList(((LocalLimit) node).limitExpr()))));
    }
    if (!(node instanceof Project) || node.expressions().size() != 1) {
      return node;
    }
    Expression selected = node.expressions().head();
    Expression call = selected instanceof UnresolvedAlias ? selected.children().head() : selected;
    String name =
        call instanceof UnresolvedFunction
            ? ((UnresolvedFunction) call).nameParts().mkString(".")
            : "";
    if (!name.startsWith(StatementText.DESCRIBE_FUNCTION)) {
      return node;
    }
    LogicalPlan table =
        call.children().isEmpty()
            ? node.children().head()
            : new UnnamedTableCommand(
                Scala.list(call.children()), 0, (path, bound) -> Parsing.relation(path));
    return new UnresolvedDescription(
        name.endsWith("history") ? Kind.DESCRIBE_HISTORY : Kind.DESCRIBE_DETAIL,
        table,
        Collections.emptyList());
  }

  public Kind kind() {
    return kind;
  }

  public Optional<Expression> limit() {
    return arguments().stream().findFirst();
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new UnresolvedDescription(kind, inputs.get(0), arguments);
  }
}
