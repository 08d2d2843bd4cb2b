package io.hudisql.parser;

import java.util.Collections;
import java.util.List;

/** A dotted name of a table, a column or a nested field. */
public final class QualifiedName {
  private final List<String> parts;
  private final Fragment source;

  QualifiedName(List<String> parts, Fragment source) {
    this.parts = Collections.unmodifiableList(parts);
    this.source = source;
  }

  /** The parts without their backticks, in the case that they were written in. */
  public List<String> parts() {
    return parts;
  }

  public Fragment source() {
    return source;
  }

  @Override
  public String toString() {
    return source.text();
  }
}
