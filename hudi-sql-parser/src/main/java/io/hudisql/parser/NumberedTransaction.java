package io.hudisql.parser;

/** {@code TRANSACTION id VERSION version statement}. */
public final class NumberedTransaction implements Statement {
  private final Fragment id;
  private final Fragment version;
  private final Fragment statement;

  NumberedTransaction(Fragment id, Fragment version, Fragment statement) {
    this.id = id;
    this.version = version;
    this.statement = statement;
  }

  public Fragment id() {
    return id;
  }

  public Fragment version() {
    return version;
  }

  public Fragment statement() {
    return statement;
  }
}
