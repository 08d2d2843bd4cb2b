package io.hudisql.parser;

import java.util.ArrayList;
import java.util.List;

/** Collects the fragments of a statement. */
final class Fragments {
  private Fragments() {}

  /** The statement's conditions and values, in written order. */
  static List<Fragment> expressionsOf(Statement statement) {
    List<Fragment> found = new ArrayList<>();
    if (statement instanceof MergeStatement merge) {
      found.add(merge.condition());
      for (MergeClause clause : merge.clauses()) {
        clause.condition().ifPresent(found::add);
        clause.assignments().forEach(assignment -> found.add(assignment.value()));
      }
    } else if (statement instanceof UpdateStatement update) {
      update.assignments().forEach(assignment -> found.add(assignment.value()));
      update.condition().ifPresent(found::add);
    } else {
      ((DeleteStatement) statement).condition().ifPresent(found::add);
    }
    return found;
  }
}
