package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameParser.BracketedContext;
import io.hudisql.parser.grammar.FrameParser.CaseExpressionContext;
import io.hudisql.parser.grammar.FrameParser.ParenthesizedContext;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ErrorNode;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Stops the parser at the first construct that nests too deep, before the stack overflows. */
final class NestingGuard implements ParseTreeListener {
  private final int limit;
  private int depth;

  NestingGuard(int limit) {
    this.limit = limit;
  }

  @Override
  public void enterEveryRule(ParserRuleContext rule) {
    if (nests(rule) && ++depth > limit) {
      throw new SqlSyntaxException(
          rule.getStart(), "the statement nests deeper than " + limit + " levels");
    }
  }

  @Override
  public void exitEveryRule(ParserRuleContext rule) {
    if (nests(rule)) {
      depth--;
    }
  }

  @Override
  public void visitTerminal(TerminalNode node) {}

  @Override
  public void visitErrorNode(ErrorNode node) {}

  private static boolean nests(ParserRuleContext rule) {
    return rule instanceof ParenthesizedContext
        || rule instanceof BracketedContext
        || rule instanceof CaseExpressionContext;
  }
}
