package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.UnresolvedNode;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** {@code CALL procedure(arguments)}. */
public final class UnresolvedCall extends UnresolvedNode {
  private final String procedure;
  private final List<Optional<String>> names;

  public UnresolvedCall(String procedure, List<Optional<String>> names, List<Expression> values) {
    super(Collections.emptyList(), values);
    this.procedure = procedure;
    this.names = names;
  }

  /** The last part of its name, in lower case. */
  public String procedure() {
    return procedure;
  }

  /** One for each value; empty where that is given by position. */
  public List<Optional<String>> names() {
    return names;
  }

  public List<Expression> values() {
    return arguments();
  }

  /** Plans show no values, as one may be a password. */
  @Override
  public String argString(int maxFields) {
    return names.stream()
        .map(name -> name.orElse("?"))
        .collect(Collectors.joining(", ", procedure + "(", ")"));
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new UnresolvedCall(procedure, names, arguments);
  }
}
