package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/**
 * What precedes an INSERT's query. Spark 2.4 wants TABLE after OVERWRITE, has no column list and no
 * BY NAME, and takes a partition's NULL for a string; this gives it the statement in its own words.
 */
public final class InsertHead {
  private final FrameLexer lexer;
  private final StringBuilder plain;
  private final List<String> table = new ArrayList<>();
  private final List<String> columns = new ArrayList<>();
  private Token token;
  private boolean byName;

  private InsertHead(String sql) {
    lexer = new FrameLexer(new UpperCaseStream(sql));
    plain = new StringBuilder(sql);
    token = lexer.nextToken();
  }

  /** Nothing unless the statement is an INSERT, with or without a WITH clause. */
  public static Optional<InsertHead> of(String sql) {
    InsertHead head = new InsertHead(sql);
    return head.read() ? Optional.of(head) : Optional.empty();
  }

  private boolean read() {
    if (!(take("WITH") ? skipPastInsert() : take("INSERT"))
        || !(take("INTO") || take("OVERWRITE"))) {
      return false;
    }
    int name = token.getStartIndex();
    boolean saysTable = take("TABLE");
    if (!takeNames(FrameLexer.DOT, table)) {
      return false;
    }
    if (take("PARTITION")) {
      readPartitions();
    }
    readColumns();
    if (!saysTable) {
      plain.insert(name, " TABLE ");
    }
    return true;
  }

  private boolean skipPastInsert() {
    for (int depth = 0; token.getType() != Token.EOF; advance()) {
      if (depth == 0 && take("INSERT")) {
        return true;
      }
      depth +=
          token.getType() == FrameLexer.OPEN_PAREN
              ? 1
              : token.getType() == FrameLexer.CLOSE_PAREN ? -1 : 0;
    }
    return false;
  }

  /** NULL becomes the empty string, which means the same there, and a typed literal its text. */
  private void readPartitions() {
    while (token.getType() != Token.EOF && !take(FrameLexer.CLOSE_PAREN)) {
      if (!take(FrameLexer.EQUALS)) {
        advance();
      } else if (is("NULL")) {
        plain.replace(token.getStartIndex(), token.getStopIndex() + 1, "''  ");
      } else if (is("DATE") || is("TIMESTAMP")) {
        blank(token, token);
      }
    }
  }

  private void readColumns() {
    Token first = token;
    if (take("BY") && is("NAME")) {
      byName = true;
      blank(first, token);
    } else if (take(FrameLexer.OPEN_PAREN)
        && takeNames(FrameLexer.COMMA, columns)
        && token.getType() == FrameLexer.CLOSE_PAREN) {
      blank(first, token);
    } else {
      // The parenthesis opened a query.
      columns.clear();
    }
  }

  private boolean takeNames(int separator, List<String> names) {
    do {
      if (token.getType() != FrameLexer.QUOTED_NAME
          && (token.getType() == Token.EOF || !token.getText().matches("(?U)\\w+"))) {
        return false;
      }
      names.add(PartReader.unquote(token));
      advance();
    } while (take(separator));
    return true;
  }

  private void blank(Token first, Token last) {
    for (int i = first.getStartIndex(); i <= last.getStopIndex(); i++) {
      plain.setCharAt(i, plain.charAt(i) == '\n' ? '\n' : ' ');
    }
  }

  private boolean is(String word) {
    return token.getText().equalsIgnoreCase(word);
  }

  private boolean take(String word) {
    return is(word) && take(token.getType());
  }

  private boolean take(int type) {
    boolean found = token.getType() == type;
    if (found) {
      advance();
    }
    return found;
  }

  private void advance() {
    token = lexer.nextToken();
  }

  public List<String> table() {
    return Collections.unmodifiableList(table);
  }

  /** Empty if none is listed. */
  public List<String> columns() {
    return Collections.unmodifiableList(columns);
  }

  public boolean byName() {
    return byName;
  }

  /** The statement as Spark 2.4 can parse it, without the column list and BY NAME. */
  public String plainSql() {
    return plain.toString();
  }
}
