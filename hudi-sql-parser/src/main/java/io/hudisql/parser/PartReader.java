package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameParser;
import io.hudisql.parser.grammar.FrameParser.AliasContext;
import io.hudisql.parser.grammar.FrameParser.AliasedTableContext;
import io.hudisql.parser.grammar.FrameParser.AssignmentContext;
import io.hudisql.parser.grammar.FrameParser.AssignmentsContext;
import io.hudisql.parser.grammar.FrameParser.EnclosedContext;
import io.hudisql.parser.grammar.FrameParser.NameAfterDotContext;
import io.hudisql.parser.grammar.FrameParser.ParenthesizedContext;
import io.hudisql.parser.grammar.FrameParser.QualifiedNameContext;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the parts that many statements share, such as names and fragments, off the parse tree. */
final class PartReader {
  private final String sql;

  PartReader(String sql) {
    this.sql = sql;
  }

  Fragment fragment(ParserRuleContext rule) {
    return fragment(rule.getStart(), rule.getStop());
  }

  Fragment fragment(Token first, Token last) {
    return new Fragment(
        sql.substring(first.getStartIndex(), last.getStopIndex() + 1), new Position(first));
  }

  @Nullable Fragment fragmentIfPresent(@Nullable ParserRuleContext rule) {
    return rule == null ? null : fragment(rule);
  }

  QualifiedName name(QualifiedNameContext name) {
    List<String> parts = new ArrayList<>();
    parts.add(unquote(name.identifier().getStart()));
    for (NameAfterDotContext part : name.nameAfterDot()) {
      parts.add(unquote(part.getStart()));
    }
    return new QualifiedName(parts, fragment(name));
  }

  Relation.Table table(AliasedTableContext table) {
    return new Relation.Table(name(table.qualifiedName()), alias(table.alias()));
  }

  Relation.Subquery subquery(ParenthesizedContext group, @Nullable AliasContext alias) {
    return new Relation.Subquery(inside(group, "a query"), alias(alias));
  }

  Fragment inside(ParenthesizedContext group, String expected) {
    List<EnclosedContext> content = group.enclosed();
    if (content.isEmpty()) {
      throw new SqlSyntaxException(group.getStop(), "expected " + expected + " but found ')'");
    }
    return fragment(content.get(0).getStart(), content.get(content.size() - 1).getStop());
  }

  List<Assignment> assignments(AssignmentsContext list) {
    List<Assignment> assignments = new ArrayList<>();
    for (AssignmentContext each : list.assignment()) {
      assignments.add(new Assignment(name(each.qualifiedName()), fragment(each.expression())));
    }
    return assignments;
  }

  private static @Nullable String alias(@Nullable AliasContext alias) {
    return alias == null ? null : unquote(alias.getStop());
  }

  static String unquote(Token name) {
    String text = name.getText();
    return name.getType() == FrameParser.QUOTED_NAME
        ? text.substring(1, text.length() - 1).replace("``", "`")
        : text;
  }
}
