package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** A statement's tokens, to be looked at in any order. Past their end, every test is false. */
final class Tokens {
  private final String sql;
  private final List<? extends Token> all;

  Tokens(String sql) {
    this.sql = sql;
    all = new FrameLexer(new UpperCaseStream(sql)).getAllTokens();
  }

  int size() {
    return all.size();
  }

  /** The last token stands for those past the end. */
  Token get(int index) {
    return all.get(Math.min(index, all.size() - 1));
  }

  int typeOf(int index) {
    return index < all.size() ? all.get(index).getType() : Token.EOF;
  }

  /** Whether these words or signs stand here, in any letter case. */
  boolean are(int index, String... words) {
    return index + words.length <= all.size()
        && IntStream.range(0, words.length)
            .allMatch(i -> all.get(index + i).getText().equalsIgnoreCase(words[i]));
  }

  /** The parenthesis that closes this one, or the last token if none does. */
  int closing(int opening) {
    int index = opening;
    for (int depth = 1; depth > 0 && index + 1 < all.size(); ) {
      int type = typeOf(++index);
      depth += type == FrameLexer.OPEN_PAREN ? 1 : type == FrameLexer.CLOSE_PAREN ? -1 : 0;
    }
    return index;
  }

  /** From the first token through the last, as written. */
  String text(int first, int last) {
    return sql.substring(get(first).getStartIndex(), get(last).getStopIndex() + 1);
  }
}
