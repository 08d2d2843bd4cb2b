package io.hudisql.parser;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What MERGE, UPDATE and DELETE have in common. */
public abstract class RowChangeStatement implements Statement {
  private final @Nullable Fragment withClause;
  private final Relation.Table target;

  RowChangeStatement(@Nullable Fragment withClause, Relation.Table target) {
    this.withClause = withClause;
    this.target = target;
  }

  /** The leading common table expressions, the word WITH included. */
  public final Optional<Fragment> withClause() {
    return Optional.ofNullable(withClause);
  }

  public final Relation.Table target() {
    return target;
  }
}
