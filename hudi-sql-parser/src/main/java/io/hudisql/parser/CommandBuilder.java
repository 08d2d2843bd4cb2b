package io.hudisql.parser;

import io.hudisql.parser.grammar.FrameParser.ArgumentContext;
import io.hudisql.parser.grammar.FrameParser.CallContext;
import io.hudisql.parser.grammar.FrameParser.CommandContext;
import io.hudisql.parser.grammar.FrameParser.EvolvingMergeContext;
import io.hudisql.parser.grammar.FrameParser.ExplainContext;
import io.hudisql.parser.grammar.FrameParser.ShowViewsContext;
import io.hudisql.parser.grammar.FrameParser.TransactionContext;
import java.util.ArrayList;
import java.util.List;

/** Builds the model of a command from its parse tree. */
final class CommandBuilder {
  private final PartReader parts;

  CommandBuilder(String sql) {
    this.parts = new PartReader(sql);
  }

  Statement build(CommandContext command) {
    ExplainContext explain = command.explain();
    if (explain == null) {
      return body(command);
    }
    return new Explain(
        explain.getChildCount() == 1 ? "simple" : explain.getStop().getText(), body(command));
  }

  private Statement body(CommandContext command) {
    if (command.dryRun() != null) {
      return new DryRun(parts.fragment(command.dryRun().remainder()));
    }
    TransactionContext once = command.transaction();
    if (once != null) {
      return new NumberedTransaction(
          parts.fragment(once.string()),
          parts.fragment(once.number()),
          parts.fragment(once.remainder()));
    }
    if (command.call() != null) {
      return call(command.call());
    }
    ShowViewsContext views = command.showViews();
    if (views != null) {
      return new ShowViews(
          views.qualifiedName() == null ? null : parts.name(views.qualifiedName()),
          views.STRING() == null ? null : parts.fragment(views.getStop(), views.getStop()));
    }
    EvolvingMergeContext merge = command.evolvingMerge();
    if (merge != null) {
      return new EvolvingMerge(
          parts.fragment(merge.getStart(), merge.MERGE().getSymbol()),
          parts.fragment(merge.remainder()));
    }
    return new TableCommandBuilder(parts).visit(command.tableCommand()).build();
  }

  private Call call(CallContext call) {
    List<Argument> arguments = new ArrayList<>();
    boolean named = false;
    for (ArgumentContext argument : call.argument()) {
      if (named && argument.identifier() == null) {
        throw new SqlSyntaxException(
            argument.getStart(), "an argument without a name cannot follow one with a name");
      }
      named = argument.identifier() != null;
      arguments.add(
          new Argument(
              named ? PartReader.unquote(argument.getStart()) : null,
              parts.fragment(argument.expression())));
    }
    return new Call(parts.name(call.qualifiedName()), arguments);
  }
}
