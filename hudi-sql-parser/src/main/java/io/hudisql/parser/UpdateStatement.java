package io.hudisql.parser;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code UPDATE target SET assignments [WHERE condition]}. */
public final class UpdateStatement extends RowChangeStatement {
  private final List<Assignment> assignments;
  private final @Nullable Fragment condition;

  UpdateStatement(
      @Nullable Fragment withClause,
      Relation.Table target,
      List<Assignment> assignments,
      @Nullable Fragment condition) {
    super(withClause, target);
    this.assignments = Collections.unmodifiableList(assignments);
    this.condition = condition;
  }

  public List<Assignment> assignments() {
    return assignments;
  }

  public Optional<Fragment> condition() {
    return Optional.ofNullable(condition);
  }
}
