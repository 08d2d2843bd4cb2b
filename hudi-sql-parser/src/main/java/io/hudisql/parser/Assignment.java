package io.hudisql.parser;

/** A column and its new value, from SET or from the two lists of a MERGE's INSERT. */
public final class Assignment {
  private final QualifiedName column;
  private final Fragment value;

  Assignment(QualifiedName column, Fragment value) {
    this.column = column;
    this.value = value;
  }

  public QualifiedName column() {
    return column;
  }

  public Fragment value() {
    return value;
  }

  @Override
  public String toString() {
    return column + " = " + value;
  }
}
