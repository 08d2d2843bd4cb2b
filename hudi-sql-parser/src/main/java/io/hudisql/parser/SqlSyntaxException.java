package io.hudisql.parser;

import org.antlr.v4.runtime.Token;

/** A statement of ours is malformed. */
public final class SqlSyntaxException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Position position;
  private final String problem;

  SqlSyntaxException(Token token, String problem) {
    this(new Position(token), problem);
  }

  private SqlSyntaxException(Position position, String problem) {
    super("Syntax error at " + position + ": " + problem);
    this.position = position;
    this.problem = problem;
  }

  public Position position() {
    return position;
  }

  /** The message without the position, for a caller that shows the position in its own way. */
  public String problem() {
    return problem;
  }
}
