package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameLexer;
import io.hudisql.parser.grammar.FrameParser;
import java.util.Optional;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;

/** Turns SQL text into a {@link Statement}. Safe to call from several threads. */
public final class StatementParser {
  /** How deep parentheses, brackets and the CASE expressions around them may nest. */
  public static final int MAX_NESTING = 256;

  private StatementParser() {}

  /**
   * Parses one statement, or returns empty if it is not one of ours. That is decided by its first
   * word, after a leading WITH clause if it has one, and the rest is then never read.
   *
   * @throws SqlSyntaxException if the statement is ours and malformed, or nests deeper than {@link
   *     #MAX_NESTING}
   */
  public static Optional<Statement> parse(String sql) {
    if (!StatementRecognizer.isOurs(lexer(sql))) {
      return Optional.empty();
    }
    return Optional.of(new StatementBuilder(sql).build(parser(sql).statement()));
  }

  /**
   * Like {@link #parse}, for the statements that Spark 3.5 has no grammar for. Plain MERGE, UPDATE
   * and DELETE are not among them.
   */
  public static Optional<Statement> parseCommand(String sql) {
    return StatementRecognizer.isCommand(lexer(sql))
        ? Optional.of(new CommandBuilder(sql).build(parser(sql).command()))
        : Optional.empty();
  }

  private static FrameParser parser(String sql) {
    FrameParser parser = new FrameParser(new CommonTokenStream(lexer(sql)));
    parser.removeErrorListeners();
    parser.setErrorHandler(new FirstErrorStrategy());
    parser.addParseListener(new NestingGuard(MAX_NESTING));
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    return parser;
  }

  private static FrameLexer lexer(String sql) {
    return new FrameLexer(new UpperCaseStream(sql));
  }
}
