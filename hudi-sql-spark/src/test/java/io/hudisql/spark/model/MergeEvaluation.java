package io.hudisql.spark.model;

import io.hudisql.spark.model.MergeClause.Kind;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works out a MERGE by nested loops. Source rows go by identity, since two may be equal. */
final class MergeEvaluation {
  private final Merge merge;
  private final TableShape shape;
  private final Outcome outcome;
  private final boolean hasEventTime;
  private final boolean reducesSource;
  private final Set<Row> matched = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Row> skipped = Collections.newSetFromMap(new IdentityHashMap<>());

  MergeEvaluation(Merge merge, TableShape shape, Outcome outcome) {
    this.merge = merge;
    this.shape = shape;
    this.outcome = outcome;
    this.hasEventTime = shape.isOrdered() && merge.hasEventTime();
    this.reducesSource = hasEventTime && merge.allowsReducingSource();
  }

  void run(List<Row> stored) {
    for (Row target : stored) {
      List<Row> matches =
          merge.source().stream().filter(row -> merge.on().holds(target, row)).toList();
      matched.addAll(matches);
      if (matches.isEmpty()) {
        change(Kind.NOT_MATCHED_BY_SOURCE, target, Row.ALL_NULL);
      } else {
        changeMatched(target, matches);
      }
    }
    insertUnmatched();
  }

  private void changeMatched(Row target, List<Row> matches) {
    List<Row> changing = new ArrayList<>();
    for (Row row : reduce(Kind.MATCHED, target, matches)) {
      if (hasEventTime && !row.isAtLeastAsNewAs(target)) {
        skip(Kind.MATCHED, target, row);
      } else if (merge.firstClause(Kind.MATCHED, target, row).isPresent()) {
        changing.add(row);
      }
    }
    if (changing.size() > 1 && !merge.allowsRepeatedMatches()) {
      outcome.errors.add(ErrorClass.MERGE_CARDINALITY_VIOLATION);
      // Any of them may break a constraint before the violation is seen.
      changing.forEach(row -> change(Kind.MATCHED, target, row));
    } else if (changing.isEmpty()) {
      outcome.rows.add(target);
    } else {
      change(Kind.MATCHED, target, changing.get(0));
    }
  }

  private void change(Kind kind, Row target, Row source) {
    MergeClause clause = merge.firstClause(kind, target, source).orElse(null);
    if (clause == null) {
      outcome.rows.add(target);
    } else if (clause.deletes()) {
      outcome.deleted++;
    } else {
      outcome.rows.add(clause.assignments().applyTo(target, source));
      outcome.updated++;
    }
  }

  private void insertUnmatched() {
    Map<List<?>, List<Row>> byKey = new LinkedHashMap<>();
    for (Row row : merge.source()) {
      if (!matched.contains(row)) {
        byKey.computeIfAbsent(shape.keyOf(row), key -> new ArrayList<>()).add(row);
      }
    }
    for (List<Row> rivals : byKey.values()) {
      for (Row row : reduce(Kind.NOT_MATCHED, Row.ALL_NULL, rivals)) {
        merge
            .firstClause(Kind.NOT_MATCHED, Row.ALL_NULL, row)
            .ifPresent(
                clause -> {
                  outcome.rows.add(clause.assignments().applyTo(Row.ALL_NULL, row));
                  outcome.inserted++;
                });
      }
    }
  }

  /** Of source rows with one target row or one new key, those that go on to the clauses. */
  private List<Row> reduce(Kind kind, Row target, List<Row> rivals) {
    if (!reducesSource) {
      return rivals;
    }
    Row newest = rivals.get(0);
    for (Row later : rivals.subList(1, rivals.size())) {
      skip(kind, target, later.isAtLeastAsNewAs(newest) ? newest : later);
      newest = Row.newer(newest, later);
    }
    return List.of(newest);
  }

  private void skip(Kind kind, Row target, Row source) {
    if (merge.firstClause(kind, target, source).isPresent() && skipped.add(source)) {
      outcome.skipped++;
    } else {
      outcome.arguablySkipped++;
    }
  }
}
