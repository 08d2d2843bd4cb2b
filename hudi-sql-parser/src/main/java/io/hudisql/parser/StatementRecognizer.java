package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenSource;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Decides whether a statement is ours from as few tokens as it can, keeping none of them. */
final class StatementRecognizer {
  private static final IntervalSet EXPLAIN_MODES =
      new IntervalSet(
          FrameLexer.EXTENDED, FrameLexer.CODEGEN, FrameLexer.COST, FrameLexer.FORMATTED);

  private StatementRecognizer() {}

  static boolean isOurs(TokenSource tokens) {
    int first = tokens.nextToken().getType();
    int verb = first == FrameLexer.WITH ? verbAfterWithClause(tokens) : first;
    return verb == FrameLexer.MERGE || verb == FrameLexer.UPDATE || verb == FrameLexer.DELETE;
  }

  static boolean isCommand(TokenSource tokens) {
    int first = next(tokens);
    if (first == FrameLexer.EXPLAIN) {
      first = next(tokens);
      if (EXPLAIN_MODES.contains(first)) {
        first = next(tokens);
      }
    }
    switch (first == FrameLexer.WITH ? verbAfterWithClause(tokens) : first) {
      case FrameLexer.CALL:
      case FrameLexer.CHECK:
      case FrameLexer.COPY:
      case FrameLexer.DRY:
      case FrameLexer.OPTIMIZE:
      case FrameLexer.RESTORE:
      case FrameLexer.REVERT:
      case FrameLexer.RUN:
      case FrameLexer.SCHEDULE:
      case FrameLexer.TRANSACTION:
      case FrameLexer.VACUUM:
        return true;
      case FrameLexer.RESET:
        return next(tokens) == FrameLexer.POSITION;
      case FrameLexer.MERGE:
        return next(tokens) == FrameLexer.WITH;
      case FrameLexer.CREATE:
        return next(tokens) == FrameLexer.INDEX;
      case FrameLexer.DROP:
      case FrameLexer.REFRESH:
        int kind = next(tokens);
        return kind == FrameLexer.INDEX
            || (kind == FrameLexer.MATERIALIZED && next(tokens) == FrameLexer.VIEW);
      case FrameLexer.DESC:
      case FrameLexer.DESCRIBE:
        return new IntervalSet(FrameLexer.HISTORY, FrameLexer.DETAIL).contains(next(tokens));
      case FrameLexer.SHOW:
        int shown = next(tokens);
        return shown == FrameLexer.CREATE
            ? new IntervalSet(FrameLexer.EXTERNAL, FrameLexer.MATERIALIZED).contains(next(tokens))
            : new IntervalSet(
                    FrameLexer.COMPACTION,
                    FrameLexer.INDEXES,
                    FrameLexer.MATERIALIZED,
                    FrameLexer.POSITIONS)
                .contains(shown);
      case FrameLexer.ALTER:
        return next(tokens) == FrameLexer.TABLE && altersOurWay(tokens);
      default:
        return false;
    }
  }

  private static boolean altersOurWay(TokenSource tokens) {
    int afterName;
    do {
      if (next(tokens) == FrameLexer.COLON) {
        next(tokens);
      }
      afterName = next(tokens);
    } while (afterName == FrameLexer.DOT);
    if (afterName == FrameLexer.OPEN_PAREN) {
      afterName = afterGroup(tokens);
    }
    return afterName == FrameLexer.CLUSTER
        || ((afterName == FrameLexer.ADD || afterName == FrameLexer.DROP)
            && next(tokens) == FrameLexer.CONSTRAINT);
  }

  /** The token after the parenthesis that closes the one just read. */
  private static int afterGroup(TokenSource tokens) {
    int type = next(tokens);
    for (int depth = 1; depth > 0 && type != Token.EOF; type = next(tokens)) {
      if (type == FrameLexer.OPEN_PAREN) {
        depth++;
      } else if (type == FrameLexer.CLOSE_PAREN) {
        depth--;
      }
    }
    return type;
  }

  private static int next(TokenSource tokens) {
    return tokens.nextToken().getType();
  }

  /** The first token after a closed group that cannot continue a WITH clause. */
  private static int verbAfterWithClause(TokenSource tokens) {
    int depth = 0;
    boolean afterGroup = false;
    while (true) {
      int type = tokens.nextToken().getType();
      boolean continuesClause =
          type == FrameLexer.COMMA || type == FrameLexer.AS || type == FrameLexer.OPEN_PAREN;
      if (type == Token.EOF || type == FrameLexer.UNCLOSED || (afterGroup && !continuesClause)) {
        return type;
      }
      if (type == FrameLexer.OPEN_PAREN) {
        depth++;
      } else if (type == FrameLexer.CLOSE_PAREN) {
        depth--;
      }
      afterGroup = type == FrameLexer.CLOSE_PAREN && depth == 0;
    }
  }
}
