package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameParser.DeleteContext;
import io.hudisql.parser.grammar.FrameParser.MergeContext;
import io.hudisql.parser.grammar.FrameParser.MergeSourceContext;
import io.hudisql.parser.grammar.FrameParser.StatementContext;
import io.hudisql.parser.grammar.FrameParser.UpdateContext;
import org.jspecify.annotations.Nullable;

/** Builds the statement model from a parse tree. */
final class StatementBuilder {
  private final PartReader parts;

  StatementBuilder(String sql) {
    this.parts = new PartReader(sql);
  }

  Statement build(StatementContext statement) {
    Fragment withClause = parts.fragmentIfPresent(statement.withClause());
    if (statement.merge() != null) {
      return merge(withClause, statement.merge());
    }
    if (statement.update() != null) {
      return update(withClause, statement.update());
    }
    return delete(withClause, statement.delete());
  }

  private MergeStatement merge(@Nullable Fragment withClause, MergeContext merge) {
    MergeSourceContext source = merge.mergeSource();
    return new MergeStatement(
        withClause,
        merge.EVOLUTION() != null,
        parts.table(merge.aliasedTable()),
        source.aliasedTable() != null
            ? parts.table(source.aliasedTable())
            : parts.subquery(source.parenthesized(), source.alias()),
        parts.fragment(merge.expression()),
        new MergeClauseBuilder(parts).build(merge.mergeClause()));
  }

  private UpdateStatement update(@Nullable Fragment withClause, UpdateContext update) {
    return new UpdateStatement(
        withClause,
        parts.table(update.aliasedTable()),
        parts.assignments(update.assignments()),
        parts.fragmentIfPresent(update.expression()));
  }

  private DeleteStatement delete(@Nullable Fragment withClause, DeleteContext delete) {
    return new DeleteStatement(
        withClause,
        parts.table(delete.aliasedTable()),
        parts.fragmentIfPresent(delete.expression()));
  }
}
