package io.hudisql.parser;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One constraint among the columns of a CREATE or REPLACE TABLE. */
public final class ConstraintClause {
  /** Its kind. */
  public enum Kind {
    PRIMARY_KEY,
    CHECK,
    UNIQUE,
    FOREIGN_KEY,
    /** Its options are ALWAYS or DEFAULT, the start and the increment. */
    IDENTITY
  }

  private final Kind kind;
  private final @Nullable String name;
  private final List<String> columns;
  private final String condition;
  private final List<String> options;

  ConstraintClause(
      Kind kind,
      @Nullable String name,
      List<String> columns,
      String condition,
      List<String> options) {
    this.kind = kind;
    this.name = name;
    this.columns = columns;
    this.condition = condition;
    this.options = options;
  }

  public Kind kind() {
    return kind;
  }

  public Optional<String> name() {
    return Optional.ofNullable(name);
  }

  /**
   * Those that it lists, or the one in whose definition it stands. A key's are spelled as in SQL.
   */
  public List<String> columns() {
    return columns;
  }

  /** A CHECK's condition, as written. */
  public String condition() {
    return condition;
  }

  /** The words that follow it, such as NOT ENFORCED, in upper case. */
  public List<String> options() {
    return options;
  }
}
