package io.hudisql.parser;

/** {@code DRY RUN statement}. */
public final class DryRun implements Statement {
  private final Fragment statement;

  DryRun(Fragment statement) {
    this.statement = statement;
  }

  public Fragment statement() {
    return statement;
  }
}
