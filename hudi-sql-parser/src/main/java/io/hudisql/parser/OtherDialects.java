package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** What to write here in place of a spelling of Databricks, Delta, Snowflake or PostgreSQL. */
public final class OtherDialects {
  private static final int OUTLINED_TOKENS = 200;
  private static final String NAME = "(?>IDENTIFIER \\(\\S*|\\S+(?: \\. \\S+)*)";
  private static final String CREATE = "CREATE (?:OR REPLACE )?";
  private static final String VIEW = CREATE + "MATERIALIZED VIEW (?:IF NOT EXISTS )?+" + NAME;
  private static final String COPY = "COPY INTO " + NAME;
  private static final String CLONE = "(?:CREATE|REPLACE) (?:(?!AS ).)* CLONE ";

  /** Each pattern is of the start of an outline, and its one group is the foreign phrase. */
  private static final Map<Pattern, String> ADVICE = new LinkedHashMap<>();

  static {
    advise(
        CREATE + "(OR REFRESH MATERIALIZED VIEW|DYNAMIC TABLE)",
        "write CREATE MATERIALIZED VIEW name USING hudi AS query, and later REFRESH MATERIALIZED VIEW name");
    advise(
        CREATE + "((?:OR REFRESH )?STREAMING TABLE)",
        "create a table, and fill it by COPY INTO or from read_new");
    advise(
        VIEW + " (\\((?!(?:PRIMARY|CONSTRAINT|CHECK) )\\S*)",
        "a materialized view's columns are its query's, so name them there, with AS");
    advise(
        VIEW + "(?:(?! AS ).)* (SCHEDULE|TRIGGER ON|TARGET_LAG|AUTO REFRESH)",
        "nothing refreshes by itself, so run REFRESH MATERIALIZED VIEW from your scheduler");
    advise(
        VIEW + "(?: \\(\\S*)?+ ((?!USING )(?:\\S+ )*?AS)",
        "expected USING hudi after the name of a materialized view");
    advise(
        "(ALTER MATERIALIZED VIEW " + NAME + " REFRESH|REFRESH VIEW)",
        "write REFRESH MATERIALIZED VIEW name");
    advise(
        "(?:ALTER|COMMENT ON|DESC|DESCRIBE) (MATERIALIZED VIEW \\S+)",
        "a materialized view is a table, so write TABLE here");
    advise("SHOW CREATE (VIEW)", "write SHOW CREATE TABLE, which shows views too");
    advise(
        CLONE + NAME + " ((?:AT|BEFORE) \\(\\S*)",
        "write VERSION AS OF version, or TIMESTAMP AS OF time");
    advise(
        "(?:CREATE (?:OR REPLACE )?|REPLACE )TABLE (?:IF NOT EXISTS )?+"
            + NAME
            + " ((?!(?:USING \\S+ )?(?:DEEP |SHALLOW )?CLONE )(?:(?!AS )\\S+ )+?CLONE)",
        "CLONE comes right after the table's name and takes no columns; a key goes in TBLPROPERTIES (primaryKey = 'id')");
    advise(CLONE + "(')", "write the source's format before its path, as in hudi.`/its/path`");
    advise(
        CLONE + NAME + " VERSION AS OF ([:?])",
        "a parameter must follow TIMESTAMP AS OF, which takes a version's digits too");
    advise(
        COPY + " (\\(\\S*) FROM",
        "columns go by name, so choose them in a query: COPY INTO table FROM (SELECT ... FROM 'path')");
    advise(
        COPY + " FROM .* (FILE_FORMAT)",
        "write FILEFORMAT = CSV or another format, and its options in FORMAT_OPTIONS (...)");
    advise(
        COPY + " FROM .* (ON_ERROR)",
        "to set bad records aside, write COPY_OPTIONS (rejectsTable = 'name')");
    advise(
        COPY + " FROM .* (VALIDATE|VALIDATION_MODE)",
        "to check the files without loading them, put DRY RUN before the statement");
    advise(COPY + " FROM .* (FORCE =)", "write COPY_OPTIONS (force = true)");
    advise("(DRY RUN VACUUM)", "write DRY RUN at the end of a VACUUM");
    advise("(REORG TABLE)", "to erase deleted rows, run VACUUM table RETAIN 0 HOURS");
    advise("(FSCK REPAIR TABLE)", "to find missing or damaged files, run CHECK TABLE");
    advise(
        "MSCK REPAIR TABLE " + NAME + " (SYNC METADATA)",
        "leave this out, since MSCK REPAIR always mends Iceberg metadata");
  }

  private OtherDialects() {}

  private static void advise(String outline, String advice) {
    ADVICE.put(Pattern.compile("(?i)(?:EXPLAIN )?" + outline + " "), advice);
  }

  /**
   * A better error for a statement that no parser takes. Nothing if one has got past the phrase,
   * and so knows it.
   *
   * @param position of the failure in its line, from 0
   */
  public static Optional<SqlSyntaxException> explain(String sql, int line, int position) {
    Tokens tokens = new Tokens(sql);
    // The outline has a space after each token. Parentheses are one, cut after their first word.
    StringBuilder outline = new StringBuilder();
    NavigableMap<Integer, Integer> tokenAt = new TreeMap<>();
    for (int i = 0; i < tokens.size() && tokenAt.size() < OUTLINED_TOKENS; i++) {
      tokenAt.put(outline.length(), i);
      outline.append(outlined(tokens.get(i)));
      if (tokens.are(i, "(")) {
        outline.append(outlined(tokens.get(i + 1)));
        i = tokens.closing(i);
      }
      outline.append(' ');
    }
    for (Map.Entry<Pattern, String> advice : ADVICE.entrySet()) {
      Matcher phrase = advice.getKey().matcher(outline);
      if (phrase.lookingAt()) {
        Map.Entry<Integer, Integer> next = tokenAt.ceilingEntry(phrase.end(1));
        boolean known =
            IntStream.range(next == null ? tokens.size() : next.getValue(), tokens.size())
                .mapToObj(tokens::get)
                .anyMatch(at -> at.getLine() == line && at.getCharPositionInLine() == position);
        Token first = tokens.get(Objects.requireNonNull(tokenAt.get(phrase.start(1))));
        return known
            ? Optional.empty()
            : Optional.of(new SqlSyntaxException(first, advice.getValue()));
      }
    }
    return Optional.empty();
  }

  private static String outlined(Token token) {
    switch (token.getType()) {
      case FrameLexer.STRING:
      case FrameLexer.UNCLOSED:
        return "'";
      case FrameLexer.QUOTED_NAME:
        return "`";
      default:
        return token.getText();
    }
  }
}
