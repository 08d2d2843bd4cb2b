package io.hudisql.parser;

import java.io.Serializable;
import org.antlr.v4.runtime.Token;

/** A place in a statement's text, counted in the {@code char}s of a Java string. */
public final class Position implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int offset;
  private final int line;
  private final int column;

  Position(Token token) {
    this.offset = token.getStartIndex();
    this.line = token.getLine();
    this.column = token.getCharPositionInLine() + 1;
  }

  /** The index into the text, from 0. */
  public int offset() {
    return offset;
  }

  /** The line, from 1. */
  public int line() {
    return line;
  }

  /** The column, from 1. */
  public int column() {
    return column;
  }

  @Override
  public String toString() {
    return "line " + line + ", column " + column;
  }
}
