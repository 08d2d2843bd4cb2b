package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import java.util.Locale;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** Edits of a statement's text that go by its tokens, and so leave strings and comments alone. */
public final class StatementText {
  /** With {@code history} or {@code detail}, it names the function that stands for a DESCRIBE. */
  public static final String DESCRIBE_FUNCTION = "hudi_sql_describe_";

  private static final Pattern DESCRIBES =
      Pattern.compile("(?i)DESC(RIBE)?\\s*(HISTORY|DETAIL|/\\*|--)");

  private final String original;
  private final Tokens tokens;
  private final StringBuilder edited = new StringBuilder();
  private int copied;

  private StatementText(String sql) {
    original = sql;
    tokens = new Tokens(sql);
  }

  /** Makes a query of {@code USING function(...)}, since Spark's MERGE takes no table function. */
  public static String withSourceAsQuery(String sql, String function) {
    StatementText text = new StatementText(sql);
    for (int i = 0; i < text.tokens.size(); i++) {
      if (text.tokens.are(i, "USING", function, "(")) {
        text.copyUntil(text.tokens.get(i + 1).getStartIndex()).append("(SELECT * FROM ");
        i = text.tokens.closing(i + 2);
        text.copyUntil(text.tokens.get(i).getStopIndex() + 1).append(')');
      }
    }
    return text.copyUntil(sql.length()).toString();
  }

  /**
   * Makes {@code (DESCRIBE HISTORY t LIMIT n)} a query that Spark can parse: {@code (SELECT
   * function() FROM t LIMIT n)}. A path becomes the function's argument. Views store this form.
   */
  public static String withDescribeAsQuery(String sql) {
    if (!DESCRIBES.matcher(sql).find()) {
      return sql;
    }
    StatementText text = new StatementText(sql);
    for (int i = 0; i < text.tokens.size(); i++) {
      if (text.opensDescribe(i)) {
        text.describeAsQuery(i + 1);
      }
    }
    return text.copyUntil(sql.length()).toString();
  }

  private boolean opensDescribe(int index) {
    if (!tokens.are(index, "(", "DESC") && !tokens.are(index, "(", "DESCRIBE")) {
      return false;
    }
    int closing = tokens.closing(index);
    try {
      return closing > index + 3
          && StatementParser.parseCommand(tokens.text(index + 1, closing - 1)).isPresent();
    } catch (SqlSyntaxException notACommand) {
      return false;
    }
  }

  private void describeAsQuery(int verb) {
    copyUntil(tokens.get(verb).getStartIndex())
        .append("SELECT " + DESCRIBE_FUNCTION)
        .append(tokens.get(verb + 1).getText().toLowerCase(Locale.ROOT));
    take(tokens.get(verb + 1).getStopIndex() + 1);
    int first = tokens.typeOf(verb + 2);
    if (first == FrameLexer.STRING
        || first == FrameLexer.QUESTION_MARK
        || first == FrameLexer.COLON) {
      edited.append('(');
      copyUntil(tokens.get(verb + (first == FrameLexer.COLON ? 3 : 2)).getStopIndex() + 1)
          .append(')');
    } else {
      edited.append("() FROM");
    }
  }

  /** With stars in place of what its strings hold, and all else where it was. */
  public static String withoutStrings(String sql) {
    StatementText text = new StatementText(sql);
    for (int i = 0; i < text.tokens.size(); i++) {
      Token token = text.tokens.get(i);
      if (token.getType() == FrameLexer.STRING || token.getType() == FrameLexer.UNCLOSED) {
        int end = token.getType() == FrameLexer.STRING ? token.getStopIndex() : sql.length();
        text.copyUntil(token.getStartIndex() + 1).append(text.take(end).replaceAll("[^\n]", "*"));
      }
    }
    return text.copyUntil(sql.length()).toString();
  }

  private StringBuilder copyUntil(int end) {
    return edited.append(take(end));
  }

  private String take(int end) {
    String part = end > copied ? original.substring(copied, end) : "";
    copied = Math.max(copied, end);
    return part;
  }
}
