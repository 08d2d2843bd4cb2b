package io.hudisql.parser;

import java.util.ArrayList;
import java.util.Comparator;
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
    } else if (statement instanceof DeleteStatement delete) {
      delete.condition().ifPresent(found::add);
    } else if (statement instanceof Explain explain) {
      found.addAll(expressionsOf(explain.statement()));
    } else if (statement instanceof DryRun dryRun) {
      found.add(dryRun.statement());
    } else if (statement instanceof EvolvingMerge merge) {
      found.addAll(List.of(merge.head(), merge.tail()));
    } else if (statement instanceof Call call) {
      call.arguments().forEach(argument -> found.add(argument.value()));
    } else {
      TableCommand command = (TableCommand) statement;
      found.addAll(command.values().values());
      command.options().forEach(option -> found.add(option.value()));
      found.sort(Comparator.comparing(fragment -> fragment.start().offset()));
    }
    return found;
  }
}
