package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenSource;

/** Decides whether a statement is ours from as few tokens as it can, keeping none of them. */
final class StatementRecognizer {
  private StatementRecognizer() {}

  static boolean isOurs(TokenSource tokens) {
    int first = tokens.nextToken().getType();
    int verb = first == FrameLexer.WITH ? verbAfterWithClause(tokens) : first;
    return verb == FrameLexer.MERGE || verb == FrameLexer.UPDATE || verb == FrameLexer.DELETE;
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
