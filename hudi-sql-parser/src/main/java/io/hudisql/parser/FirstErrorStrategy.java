package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameParser;
import io.hudisql.parser.grammar.FrameParser.BracketedContext;
import io.hudisql.parser.grammar.FrameParser.ParenthesizedContext;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Ends the parse at the first token that does not fit, saying what would have. */
final class FirstErrorStrategy extends DefaultErrorStrategy {
  private static final int MAX_QUOTED_LENGTH = 40;
  private static final IntervalSet PARAMETER_MARKS =
      new IntervalSet(FrameParser.COLON, FrameParser.QUESTION_MARK);

  @Override
  public void sync(Parser parser) {
    ATN atn = parser.getATN();
    IntervalSet next = atn.nextTokens(atn.states.get(parser.getState()));
    // Where the rule may end here, the rule around it judges the token.
    if (!next.contains(parser.getCurrentToken().getType()) && !next.contains(Token.EPSILON)) {
      throw syntaxError(parser);
    }
  }

  @Override
  public Token recoverInline(Parser parser) {
    throw syntaxError(parser);
  }

  @Override
  public void reportError(Parser parser, RecognitionException cause) {
    Token offender = cause.getOffendingToken();
    if (offender.getTokenIndex() > parser.getCurrentToken().getTokenIndex()) {
      // One of the few choices that look further ahead.
      throw new SqlSyntaxException(offender, "did not expect " + describe(offender));
    }
    throw syntaxError(parser);
  }

  private static SqlSyntaxException syntaxError(Parser parser) {
    Token found = parser.getCurrentToken();
    if (found.getType() == FrameParser.UNCLOSED) {
      return neverClosed(found, found.getText().startsWith("/*") ? "comment" : "quote");
    }
    ParserRuleContext rule = parser.getContext();
    if (rule instanceof ParenthesizedContext && rule.getChildCount() > 0) {
      return neverClosed(rule.getStart(), "parenthesis");
    }
    if (rule instanceof BracketedContext) {
      return neverClosed(rule.getStart(), "bracket");
    }
    return new SqlSyntaxException(
        found, "expected " + describeExpected(parser) + " but found " + describe(found));
  }

  private static SqlSyntaxException neverClosed(Token opener, String what) {
    return new SqlSyntaxException(opener, "this " + what + " is never closed");
  }

  private static String describeExpected(Parser parser) {
    IntervalSet expected = parser.getExpectedTokens();
    List<String> choices = new ArrayList<>();
    expected = summarize(parser, expected, FrameParser.RULE_remainder, "a statement", choices);
    expected = summarize(parser, expected, FrameParser.RULE_predicate, "a condition", choices);
    expected = summarize(parser, expected, FrameParser.RULE_expression, "an expression", choices);
    expected = summarize(parser, expected, FrameParser.RULE_nameAfterDot, "a name", choices);
    expected = summarize(parser, expected, FrameParser.RULE_identifier, "a name", choices);
    expected = summarize(parser, expected, FrameParser.RULE_optionValue, "a value", choices);
    expected = expected.subtract(PARAMETER_MARKS);
    for (int type : expected.toList()) {
      if (type != Token.EOF && type != FrameParser.SEMICOLON) {
        choices.add(describeType(type));
      }
    }
    if (expected.contains(Token.EOF)) {
      choices.add(describeType(Token.EOF));
    }
    String last = choices.remove(choices.size() - 1);
    return choices.isEmpty() ? last : String.join(", ", choices) + " or " + last;
  }

  /** Puts one phrase in place of all the tokens that can start a rule, and returns the others. */
  private static IntervalSet summarize(
      Parser parser, IntervalSet expected, int rule, String phrase, List<String> choices) {
    ATN atn = parser.getATN();
    IntervalSet starters = atn.nextTokens(atn.ruleToStartState[rule]);
    if (!starters.subtract(expected).isNil()) {
      return expected;
    }
    choices.add(phrase);
    return expected.subtract(starters);
  }

  private static String describeType(int type) {
    if (type == Token.EOF) {
      return "the end of the statement";
    }
    if (type == FrameParser.DIGITS) {
      return "a number";
    }
    if (type == FrameParser.STRING) {
      return "a string";
    }
    String quoted = FrameParser.VOCABULARY.getDisplayName(type);
    return Character.isLetter(quoted.charAt(1)) ? quoted.replace("'", "") : quoted;
  }

  private static String describe(Token token) {
    if (token.getType() == Token.EOF) {
      return describeType(Token.EOF);
    }
    String text = token.getText();
    String shown =
        text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
    return token.getType() == FrameParser.STRING ? shown : "'" + shown + "'";
  }
}
