package io.hudisql.parser;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One WHEN clause of a MERGE. */
public final class MergeClause {
  /** The rows that a clause is for. */
  public enum Kind {
    MATCHED,
    NOT_MATCHED,
    NOT_MATCHED_BY_SOURCE
  }

  /** What a clause does to its rows. */
  public enum Action {
    DELETE,
    UPDATE,
    UPDATE_STAR,
    INSERT,
    INSERT_STAR
  }

  private final Kind kind;
  private final @Nullable Fragment condition;
  private final Action action;
  private final List<Assignment> assignments;

  MergeClause(
      Kind kind, @Nullable Fragment condition, Action action, List<Assignment> assignments) {
    this.kind = kind;
    this.condition = condition;
    this.action = action;
    this.assignments = Collections.unmodifiableList(assignments);
  }

  public Kind kind() {
    return kind;
  }

  public Optional<Fragment> condition() {
    return Optional.ofNullable(condition);
  }

  public Action action() {
    return action;
  }

  /** Empty unless the action is {@link Action#UPDATE} or {@link Action#INSERT}. */
  public List<Assignment> assignments() {
    return assignments;
  }
}
