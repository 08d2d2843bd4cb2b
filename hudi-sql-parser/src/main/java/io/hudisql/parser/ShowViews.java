package io.hudisql.parser;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code SHOW MATERIALIZED VIEWS [IN database] [LIKE 'pattern']}. */
public final class ShowViews implements Statement {
  private final @Nullable QualifiedName database;
  private final @Nullable Fragment pattern;

  ShowViews(@Nullable QualifiedName database, @Nullable Fragment pattern) {
    this.database = database;
    this.pattern = pattern;
  }

  public Optional<QualifiedName> database() {
    return Optional.ofNullable(database);
  }

  public Optional<Fragment> pattern() {
    return Optional.ofNullable(pattern);
  }
}
