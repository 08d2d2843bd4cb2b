package io.hudisql.parser;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * {@code CREATE [OR REPLACE] MATERIALIZED VIEW ... USING hudi ... AS query}, which has the clauses
 * of a CREATE TABLE and is parsed as one.
 */
public final class ViewCreation {
  private static final Pattern WORD = Pattern.compile("(?i)MATERIALIZED");

  private final String plainSql;
  private final String query;

  private ViewCreation(String plainSql, String query) {
    this.plainSql = plainSql;
    this.query = query;
  }

  /**
   * Nothing for any other statement, which a view without {@code USING hudi} is too.
   *
   * @throws SqlSyntaxException if it has no query
   */
  public static Optional<ViewCreation> of(String sql) {
    if (!WORD.matcher(sql).find()) {
      return Optional.empty();
    }
    Tokens tokens = new Tokens(sql);
    int verb = !tokens.are(0, "EXPLAIN") ? 0 : tokens.are(1, "CREATE") ? 1 : 2;
    int kind = verb + (tokens.are(verb + 1, "OR", "REPLACE") ? 3 : 1);
    if (!tokens.are(verb, "CREATE") || !tokens.are(kind, "MATERIALIZED", "VIEW")) {
      return Optional.empty();
    }
    boolean isHudi = false;
    int at = kind + 2;
    for (; at < tokens.size() && !tokens.are(at, "AS"); at++) {
      isHudi |=
          tokens.are(at, "USING", "hudi")
              || tokens.are(at, "USING", "`hudi`")
              || tokens.are(at, "USING", "org", ".", "apache", ".", "hudi");
      at = tokens.are(at, "(") ? tokens.closing(at) : tokens.are(at, ".") ? at + 1 : at;
    }
    if (!isHudi) {
      return Optional.empty();
    }
    int last = tokens.size() - 1;
    while (tokens.are(last, ";")) {
      last--;
    }
    tokens.expect(at < last, at, "AS and a query");
    StringBuilder plain = new StringBuilder(sql);
    tokens.blank(plain, kind, kind + 1);
    int start = tokens.get(kind).getStartIndex();
    plain.replace(start, start + "TABLE".length(), "TABLE");
    return Optional.of(new ViewCreation(plain.toString(), tokens.text(at + 1, last)));
  }

  /** The statement as a CREATE TABLE, with all else in its place. */
  public String plainSql() {
    return plainSql;
  }

  public String query() {
    return query;
  }
}
