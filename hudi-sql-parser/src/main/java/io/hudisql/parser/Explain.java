package io.hudisql.parser;

import java.util.Locale;

/** {@code EXPLAIN [mode]} before one of our commands. */
public final class Explain implements Statement {
  private final String mode;
  private final Statement statement;

  Explain(String mode, Statement statement) {
    this.mode = mode.toLowerCase(Locale.ROOT);
    this.statement = statement;
  }

  /** In lower case; {@code simple} if none was written. */
  public String mode() {
    return mode;
  }

  public Statement statement() {
    return statement;
  }
}
