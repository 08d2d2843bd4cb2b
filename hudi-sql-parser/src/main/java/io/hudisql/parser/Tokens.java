package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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

  /**
   * Reads names in parentheses, and returns the token after them.
   *
   * @param names takes the parts of each
   */
  int readNames(int opening, Consumer<List<String>> names) {
    int at = opening;
    expect(are(at, "("), at, "'(' and the key's columns");
    do {
      List<String> parts = new ArrayList<>();
      do {
        Token part = get(++at);
        expect(
            part.getType() == FrameLexer.QUOTED_NAME || part.getText().matches("(?U)\\w+"),
            at,
            "a column's name");
        parts.add(PartReader.unquote(part));
      } while (are(++at, "."));
      names.accept(parts);
    } while (are(at, ","));
    expect(are(at, ")"), at, "',' or ')'");
    return at + 1;
  }

  void expect(boolean found, int at, String what) {
    if (!found) {
      throw new SqlSyntaxException(get(at), "expected " + what);
    }
  }

  /** Blanks these tokens out in a copy of the statement, so that all else keeps its place. */
  void blank(StringBuilder copy, int first, int last) {
    for (int i = get(first).getStartIndex(); i <= get(last).getStopIndex(); i++) {
      copy.setCharAt(i, copy.charAt(i) == '\n' ? '\n' : ' ');
    }
  }
}
