package io.hudisql.parser;

import io.hudisql.parser.ConstraintClause.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes the constraints out of a CREATE or REPLACE TABLE, since Spark's grammar has none. */
public final class TableConstraints {
  private static final Pattern HEAD =
      Pattern.compile("(EXPLAIN (\\w+ )?)?(CREATE (OR REPLACE |EXTERNAL )?|REPLACE )TABLE ");
  private static final int LONGEST_HEAD = 6;
  private static final Pattern OPTION =
      Pattern.compile(
          "(?i)ENFORCED|DEFERRABLE|INITIALLY|DEFERRED|IMMEDIATE|(EN|DIS)ABLE|(NO)?(RELY|VALIDATE)");

  private final Tokens tokens;
  private final StringBuilder plain;
  private final List<ConstraintClause> clauses = new ArrayList<>();

  private TableConstraints(String sql) {
    tokens = new Tokens(sql);
    plain = new StringBuilder(sql);
  }

  /**
   * Nothing unless the statement defines a table with constraints.
   *
   * @throws SqlSyntaxException if one of them is malformed
   */
  public static Optional<TableConstraints> of(String sql) {
    TableConstraints statement = new TableConstraints(sql);
    int opening = statement.afterName();
    if (opening > 0 && statement.tokens.are(opening, "(")) {
      statement.readList(opening);
    }
    return statement.clauses.isEmpty() ? Optional.empty() : Optional.of(statement);
  }

  public List<ConstraintClause> clauses() {
    return Collections.unmodifiableList(clauses);
  }

  /** The statement with blanks for its constraints, so that all else keeps its place. */
  public String plainSql() {
    return plain.toString();
  }

  /** The token after the table's name; 0 in any other statement. */
  private int afterName() {
    StringBuilder head = new StringBuilder();
    int at = 0;
    while (!HEAD.matcher(head).matches()) {
      if (at == Math.min(LONGEST_HEAD, tokens.size())) {
        return 0;
      }
      head.append(tokens.get(at++).getText().toUpperCase(Locale.ROOT)).append(' ');
    }
    at += tokens.are(at, "IF", "NOT", "EXISTS") ? 3 : 0;
    if (tokens.are(at, "IDENTIFIER", "(")) {
      return tokens.closing(at + 1) + 1;
    }
    while (tokens.are(at + 1, ".")) {
      at += 2;
    }
    return at + 1;
  }

  private void readList(int opening) {
    int closing = tokens.closing(opening);
    boolean hasColumn = false;
    for (int start = opening + 1; start < closing; ) {
      int end = endOfElement(start, closing);
      boolean isConstraint = startsConstraint(start, true);
      if (isConstraint) {
        int after = readConstraint(start, end, null);
        if (after != end) {
          throw new SqlSyntaxException(
              tokens.get(after), "expected ',' or ')' after the constraint");
        }
      } else {
        readColumn(start, end);
      }
      if (start > opening + 1 && (isConstraint || !hasColumn)) {
        blank(start - 1, start - 1);
      }
      hasColumn |= !isConstraint;
      start = end + 1;
    }
    if (!hasColumn) {
      blank(opening, closing);
    }
  }

  /** The comma that ends a column or constraint. Those in a type's angle brackets do not. */
  private int endOfElement(int start, int closing) {
    int angles = 0;
    for (int at = start; at < closing; at++) {
      if (tokens.are(at, "(")) {
        at = tokens.closing(at);
      } else if (tokens.are(at, "STRUCT", "<")
          || tokens.are(at, "MAP", "<")
          || tokens.are(at, "ARRAY", "<")) {
        angles++;
      } else if (tokens.are(at, ">") && angles > 0) {
        angles--;
      } else if (tokens.are(at, ",") && angles == 0) {
        return at;
      }
    }
    return closing;
  }

  private void readColumn(int start, int end) {
    String column = PartReader.unquote(tokens.get(start));
    int angles = 0;
    for (int at = start + 1; at < end; at++) {
      if (tokens.are(at, "(")) {
        at = tokens.closing(at);
      } else if (tokens.are(at, "<")) {
        angles++;
      } else if (tokens.are(at, ">")) {
        angles--;
      } else if (angles == 0 && startsConstraint(at, false)) {
        at = readConstraint(at, end, column) - 1;
      } else if (angles == 0 && tokens.are(at, "GENERATED", "ALWAYS", "AS", "IDENTITY")) {
        at = readIdentity(at, at + 4, column, "ALWAYS") - 1;
      } else if (angles == 0 && tokens.are(at, "GENERATED", "BY", "DEFAULT", "AS", "IDENTITY")) {
        at = readIdentity(at, at + 5, column, "DEFAULT") - 1;
      }
    }
  }

  /** None of these words is reserved, so on its own one may be a column's name. */
  private boolean startsConstraint(int start, boolean onItsOwn) {
    int at = tokens.are(start, "CONSTRAINT") ? start + 2 : start;
    if (tokens.are(at, "PRIMARY", "KEY")
        || tokens.are(at, "FOREIGN", "KEY")
        || tokens.are(at, "CHECK", "(")) {
      return true;
    }
    return onItsOwn
        ? tokens.are(at, "UNIQUE", "(")
            || tokens.are(at, "UNIQUE", "KEY")
            || tokens.are(at, "UNIQUE", "INDEX")
        : tokens.are(at, "UNIQUE") || tokens.are(at, "REFERENCES");
  }

  /**
   * @param column the one in whose definition it stands, if any
   * @return the token after it
   */
  private int readConstraint(int start, int end, @Nullable String column) {
    boolean named = tokens.are(start, "CONSTRAINT");
    int at = named ? start + 2 : start;
    List<String> columns = new ArrayList<>();
    if (column != null) {
      columns.add(column);
    }
    Kind kind;
    String condition = "";
    if (tokens.are(at, "CHECK")) {
      kind = Kind.CHECK;
      int closing = tokens.closing(at + 1);
      if (closing <= at + 2) {
        throw new SqlSyntaxException(tokens.get(closing), "expected a condition");
      }
      condition = tokens.text(at + 2, closing - 1);
      at = closing + 1;
    } else if (tokens.are(at, "PRIMARY")) {
      kind = Kind.PRIMARY_KEY;
      columns.replaceAll(name -> dotted(Collections.singletonList(name)));
      at = column == null ? tokens.readNames(at + 2, parts -> columns.add(dotted(parts))) : at + 2;
    } else {
      kind = tokens.are(at, "UNIQUE") ? Kind.UNIQUE : Kind.FOREIGN_KEY;
      at = end;
    }
    List<String> options = new ArrayList<>();
    while (at < end
        && OPTION.matcher(tokens.get(tokens.are(at, "NOT") ? at + 1 : at).getText()).matches()) {
      options.add(tokens.get(at++).getText().toUpperCase(Locale.ROOT));
    }
    clauses.add(
        new ConstraintClause(
            kind,
            named ? PartReader.unquote(tokens.get(start + 1)) : null,
            columns,
            condition,
            options));
    blank(start, at - 1);
    return at;
  }

  /** Spark 4 reads this clause itself. Returns the token after it. */
  private int readIdentity(int start, int afterWords, String column, String when) {
    List<String> options = Arrays.asList(when, "1", "1");
    int at = afterWords;
    if (tokens.are(at, "(")) {
      Set<Integer> seen = new HashSet<>();
      at++;
      while (!tokens.are(at, ")")) {
        int option =
            tokens.are(at, "START", "WITH") ? 1 : tokens.are(at, "INCREMENT", "BY") ? 2 : 0;
        tokens.expect(
            option > 0 && seen.add(option), at, "START WITH or INCREMENT BY, each once, or ')'");
        int last = tokens.are(at + 2, "-") ? at + 3 : at + 2;
        options.set(option, readLong(at + 2, last));
        at = last + 1;
      }
      at++;
    }
    clauses.add(
        new ConstraintClause(Kind.IDENTITY, null, Collections.singletonList(column), "", options));
    blank(start, at - 1);
    return at;
  }

  private static String dotted(List<String> parts) {
    return parts.stream()
        .map(part -> part.matches("(?U)\\w+") ? part : "`" + part.replace("`", "``") + "`")
        .collect(Collectors.joining("."));
  }

  private String readLong(int first, int last) {
    String text = tokens.text(first, last).replaceAll("\\s|[lL]$", "");
    tokens.expect(
        text.matches("-?\\d+") && new BigInteger(text).bitLength() < Long.SIZE, first, "a BIGINT");
    return text;
  }

  private void blank(int first, int last) {
    tokens.blank(plain, first, last);
  }
}
