package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import java.util.List;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** Edits of a statement's text that go by its tokens, and so leave strings and comments alone. */
public final class StatementText {
  private final CharStream original;
  private final List<? extends Token> tokens;
  private final StringBuilder edited = new StringBuilder();
  private int copied;

  private StatementText(String sql) {
    original = new UpperCaseStream(sql);
    tokens = new FrameLexer(original).getAllTokens();
  }

  /** Makes a query of {@code USING function(...)}, since Spark's MERGE takes no table function. */
  public static String withSourceAsQuery(String sql, String function) {
    StatementText text = new StatementText(sql);
    for (int i = 1; i + 1 < text.tokens.size(); i++) {
      Token name = text.tokens.get(i);
      if (text.typeOf(i - 1) == FrameLexer.USING
          && name.getText().equalsIgnoreCase(function)
          && text.typeOf(i + 1) == FrameLexer.OPEN_PAREN) {
        i = text.closing(i + 1);
        text.copyUntil(name.getStartIndex()).append("(SELECT * FROM ");
        text.copyUntil(text.tokens.get(i).getStopIndex() + 1).append(')');
      }
    }
    return text.copyUntil(text.original.size()).toString();
  }

  /** With stars in place of what its strings hold, and all else where it was. */
  public static String withoutStrings(String sql) {
    StatementText text = new StatementText(sql);
    for (Token token : text.tokens) {
      if (token.getType() == FrameLexer.STRING || token.getType() == FrameLexer.UNCLOSED) {
        int end =
            token.getType() == FrameLexer.STRING ? token.getStopIndex() : text.original.size();
        text.copyUntil(token.getStartIndex() + 1).append(text.take(end).replaceAll("[^\n]", "*"));
      }
    }
    return text.copyUntil(text.original.size()).toString();
  }

  /** The parenthesis that closes this one, or the last token if none does. */
  private int closing(int opening) {
    int index = opening;
    for (int depth = 1; depth > 0 && index + 1 < tokens.size(); ) {
      int type = typeOf(++index);
      depth += type == FrameLexer.OPEN_PAREN ? 1 : type == FrameLexer.CLOSE_PAREN ? -1 : 0;
    }
    return index;
  }

  private int typeOf(int index) {
    return tokens.get(index).getType();
  }

  private StringBuilder copyUntil(int end) {
    return edited.append(take(end));
  }

  private String take(int end) {
    String part = end > copied ? original.getText(Interval.of(copied, end - 1)) : "";
    copied = Math.max(copied, end);
    return part;
  }
}
