package io.hudisql.parser;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code MERGE [WITH SCHEMA EVOLUTION] INTO target USING source ON condition clauses}. */
public final class MergeStatement extends RowChangeStatement {
  private final boolean evolvesSchema;
  private final Relation source;
  private final Fragment condition;
  private final List<MergeClause> clauses;

  MergeStatement(
      @Nullable Fragment withClause,
      boolean evolvesSchema,
      Relation.Table target,
      Relation source,
      Fragment condition,
      List<MergeClause> clauses) {
    super(withClause, target);
    this.evolvesSchema = evolvesSchema;
    this.source = source;
    this.condition = condition;
    this.clauses = Collections.unmodifiableList(clauses);
  }

  public boolean evolvesSchema() {
    return evolvesSchema;
  }

  public Relation source() {
    return source;
  }

  public Fragment condition() {
    return condition;
  }

  /** The WHEN clauses in written order. There is at least one. */
  public List<MergeClause> clauses() {
    return clauses;
  }
}
