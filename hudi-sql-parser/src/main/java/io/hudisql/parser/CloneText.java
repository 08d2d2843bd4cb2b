package io.hudisql.parser;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A CREATE or REPLACE TABLE with CLONE, which Spark can parse once that is spelled as a query. */
public final class CloneText {
  private static final String PROVIDER = " USING hudi";
  private static final String CLAUSES =
      "USING|LOCATION|TBLPROPERTIES|OPTIONS|PARTITIONED|CLUSTER|CLUSTERED|COMMENT";

  private final Tokens tokens;
  private final StringBuilder plain;
  private int at;
  private int afterTarget;
  private String target = "";
  private String source = "";
  private String version = "";
  private boolean shallow;
  private @Nullable String provider;

  private CloneText(String sql) {
    tokens = new Tokens(sql);
    plain = new StringBuilder(sql);
  }

  /**
   * Nothing for any other statement.
   *
   * @throws SqlSyntaxException if what follows CLONE is malformed
   */
  public static Optional<CloneText> of(String sql) {
    CloneText text = new CloneText(sql);
    return text.read() ? Optional.of(text) : Optional.empty();
  }

  /** Whether it is Delta's way to take over a table's files, with Hudi for Delta. */
  public static boolean isConversion(String sql) {
    return new Tokens(sql).are(0, "CONVERT", "TO", "HUDI");
  }

  private boolean read() {
    if (take("EXPLAIN")) {
      take("EXTENDED|CODEGEN|COST|FORMATTED");
    }
    if (!take("CREATE|REPLACE")) {
      return false;
    }
    at += tokens.are(at, "OR", "REPLACE") ? 2 : 0;
    take("EXTERNAL");
    if (!take("TABLE") || at >= tokens.size()) {
      return false;
    }
    at += tokens.are(at, "IF", "NOT", "EXISTS") ? 3 : 0;
    target = name();
    afterTarget = tokens.get(at - 1).getStopIndex() + 1;
    int first = at;
    if (at + 1 < tokens.size() && take("USING")) {
      provider = name();
    }
    shallow = tokens.are(at, "SHALLOW");
    take("DEEP|SHALLOW");
    if (!take("CLONE")) {
      return false;
    }
    tokens.expect(at < tokens.size() && !tokens.are(at, ";"), at, "the table to clone");
    source = name();
    readVersion();
    tokens.blank(plain, first, at - 1);
    readClauses();
    return true;
  }

  private void readVersion() {
    boolean announced = take("FOR");
    boolean isTime = take("TIMESTAMP|SYSTEM_TIME");
    if (!isTime && !take("VERSION|SYSTEM_VERSION")) {
      tokens.expect(!announced, at, "VERSION or TIMESTAMP");
      return;
    }
    tokens.expect(tokens.are(at, "AS", "OF") && at + 2 < tokens.size(), at, "AS OF and a value");
    int first = at + 2;
    at = first;
    take(":");
    // A version is one token. Parentheses keep a time from running on into a query's clauses.
    do {
      skip();
    } while (isTime && at < tokens.size() && !matches(CLAUSES + "|[;)]"));
    String value = tokens.text(first, at - 1);
    version = isTime ? " TIMESTAMP AS OF (" + value + ")" : " VERSION AS OF " + value;
  }

  /** Spark wants USING before the others, and a query after the last. */
  private void readClauses() {
    tokens.expect(at >= tokens.size() || matches(CLAUSES + "|;"), at, "a clause of CREATE TABLE");
    while (at < tokens.size()) {
      int first = at;
      if (provider == null && take("USING")) {
        provider = name();
        tokens.blank(plain, first, at - 1);
      } else {
        tokens.expect(!matches("AS|SELECT|FROM|WITH|VALUES"), at, "no query, since CLONE is one");
        skip();
      }
    }
    for (int last = tokens.size() - 1; tokens.are(last, ";"); last--) {
      tokens.blank(plain, last, last);
    }
  }

  private String name() {
    int first = at;
    if (tokens.are(at, "IDENTIFIER", "(")) {
      at = tokens.closing(at + 1) + 1;
    } else {
      do {
        at++;
      } while (take("\\."));
    }
    return tokens.text(first, at - 1);
  }

  private void skip() {
    at = (tokens.are(at, "(") ? tokens.closing(at) : at) + 1;
  }

  private boolean matches(String words) {
    return at < tokens.size() && tokens.get(at).getText().matches("(?i)" + words);
  }

  private boolean take(String words) {
    boolean found = matches(words);
    at += found ? 1 : 0;
    return found;
  }

  /** As it is written. */
  public String target() {
    return target;
  }

  /** As it is written, without its version. */
  public String source() {
    return source;
  }

  public boolean isShallow() {
    return shallow;
  }

  /** What follows USING. */
  public Optional<String> provider() {
    return Optional.ofNullable(provider).map(name -> name.replace("`", ""));
  }

  /**
   * The statement that makes a Hudi table of all the source's rows. Its clauses keep their place.
   */
  public String asQuery() {
    return plain.substring(0, afterTarget)
        + PROVIDER
        + plain.substring(afterTarget).replaceFirst("^ {0," + PROVIDER.length() + "}(?= )", "")
        + "\nAS SELECT * FROM "
        + source
        + version;
  }
}
