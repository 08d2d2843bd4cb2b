package io.hudisql.spark.model;

import io.hudisql.spark.model.MergeClause.Kind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** MERGE, and the questions about its text that decide what it means. */
record Merge(List<Row> source, Expression on, boolean onEquatesKey, List<MergeClause> clauses)
    implements Statement {
  @Override
  public String sql() {
    return "MERGE INTO t USING (%s) s\nON %s\n%s"
        .formatted(
            Row.query(source),
            on.sql(),
            clauses.stream().map(MergeClause::sql).collect(Collectors.joining("\n")));
  }

  @Override
  public void apply(TableShape shape, List<Row> stored, Outcome outcome) {
    new MergeEvaluation(this, shape, outcome).run(stored);
  }

  /** The only event time that is ever generated is s.ts. */
  boolean hasEventTime() {
    Set<String> orderingValues =
        clauses.stream()
            .map(clause -> clause.assignments().values().get("ts"))
            .filter(Objects::nonNull)
            .map(Expression::sql)
            .collect(Collectors.toSet());
    return orderingValues.equals(Set.of(Expression.source("ts").sql()))
        || clauses.stream().allMatch(MergeClause::deletes);
  }

  /** Whether older source rows can be dropped without losing what they would have added. */
  boolean allowsReducingSource() {
    return onEquatesKey && clauses.stream().noneMatch(clause -> clause.assignments().readsTarget());
  }

  boolean allowsRepeatedMatches() {
    List<MergeClause> matched = clausesOf(Kind.MATCHED);
    return matched.size() == 1 && matched.get(0).deletes() && matched.get(0).condition() == null;
  }

  Optional<MergeClause> firstClause(Kind kind, Row target, Row sourceRow) {
    return clausesOf(kind).stream().filter(clause -> clause.takes(target, sourceRow)).findFirst();
  }

  private List<MergeClause> clausesOf(Kind kind) {
    return clauses.stream().filter(clause -> clause.kind() == kind).toList();
  }
}
