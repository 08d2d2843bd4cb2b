package io.hudisql.parser;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code DELETE FROM target [WHERE condition]}. */
public final class DeleteStatement extends RowChangeStatement {
  private final @Nullable Fragment condition;

  DeleteStatement(
      @Nullable Fragment withClause, Relation.Table target, @Nullable Fragment condition) {
    super(withClause, target);
    this.condition = condition;
  }

  public Optional<Fragment> condition() {
    return Optional.ofNullable(condition);
  }
}
