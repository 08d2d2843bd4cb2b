package io.hudisql.parser;

import java.util.Collections;
import java.util.List;

/** {@code CALL procedure(arguments)}. */
public final class Call implements Statement {
  private final QualifiedName procedure;
  private final List<Argument> arguments;

  Call(QualifiedName procedure, List<Argument> arguments) {
    this.procedure = procedure;
    this.arguments = Collections.unmodifiableList(arguments);
  }

  public QualifiedName procedure() {
    return procedure;
  }

  public List<Argument> arguments() {
    return arguments;
  }
}
