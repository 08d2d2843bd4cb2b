package io.hudisql.parser;

import io.hudisql.parser.MergeClause.Action;
import io.hudisql.parser.MergeClause.Kind;
import io.hudisql.parser.grammar.FrameParser.ExpressionContext;
import io.hudisql.parser.grammar.FrameParser.InsertValuesContext;
import io.hudisql.parser.grammar.FrameParser.MergeActionContext;
import io.hudisql.parser.grammar.FrameParser.MergeClauseContext;
import io.hudisql.parser.grammar.FrameParser.QualifiedNameContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Builds the WHEN clauses of a MERGE, refusing those that the grammar lets through on purpose. */
final class MergeClauseBuilder {
  private final PartReader parts;

  MergeClauseBuilder(PartReader parts) {
    this.parts = parts;
  }

  List<MergeClause> build(List<MergeClauseContext> written) {
    List<MergeClause> clauses = new ArrayList<>();
    Set<Kind> exhausted = EnumSet.noneOf(Kind.class);
    for (MergeClauseContext clause : written) {
      Kind kind = kind(clause);
      if (exhausted.contains(kind)) {
        throw new SqlSyntaxException(
            clause.getStart(),
            "this clause can never apply: an earlier " + spell(kind) + " has no condition");
      }
      if (clause.expression() == null) {
        exhausted.add(kind);
      }
      MergeActionContext action = clause.mergeAction();
      clauses.add(
          new MergeClause(
              kind,
              parts.fragmentIfPresent(clause.expression()),
              action(kind, action),
              assignments(action)));
    }
    return clauses;
  }

  private static Kind kind(MergeClauseContext clause) {
    if (clause.NOT() != null) {
      return clause.SOURCE() != null ? Kind.NOT_MATCHED_BY_SOURCE : Kind.NOT_MATCHED;
    }
    if (clause.BY() != null) {
      throw new SqlSyntaxException(clause.BY().getSymbol(), "BY can only follow NOT MATCHED");
    }
    return Kind.MATCHED;
  }

  private static Action action(Kind kind, MergeActionContext action) {
    boolean inserts = action.INSERT() != null;
    if (inserts != (kind == Kind.NOT_MATCHED)) {
      throw new SqlSyntaxException(
          action.getStart(),
          spell(kind) + " can only " + (inserts ? "UPDATE or DELETE" : "INSERT"));
    }
    if (action.DELETE() != null) {
      return Action.DELETE;
    }
    if (action.STAR() == null) {
      return inserts ? Action.INSERT : Action.UPDATE;
    }
    if (kind == Kind.NOT_MATCHED_BY_SOURCE) {
      throw new SqlSyntaxException(
          action.STAR().getSymbol(), spell(kind) + " has no source row for SET * to copy");
    }
    return inserts ? Action.INSERT_STAR : Action.UPDATE_STAR;
  }

  private List<Assignment> assignments(MergeActionContext action) {
    if (action.assignments() != null) {
      return parts.assignments(action.assignments());
    }
    return action.insertValues() != null ? pairUp(action.insertValues()) : Collections.emptyList();
  }

  private List<Assignment> pairUp(InsertValuesContext insert) {
    List<QualifiedNameContext> columns = insert.qualifiedName();
    List<ExpressionContext> values = insert.expression();
    if (columns.size() != values.size()) {
      throw new SqlSyntaxException(
          insert.VALUES().getSymbol(),
          "INSERT lists " + columns.size() + " column(s) but " + values.size() + " value(s)");
    }
    List<Assignment> assignments = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      assignments.add(new Assignment(parts.name(columns.get(i)), parts.fragment(values.get(i))));
    }
    return assignments;
  }

  private static String spell(Kind kind) {
    return "WHEN " + kind.name().replace('_', ' ');
  }
}
