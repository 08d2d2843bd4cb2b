package io.hudisql.spark.syntax;

import io.hudisql.parser.TableCommand;
import io.hudisql.spark.compat.UnresolvedNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A command on the table that its child names, such as OPTIMIZE or RESTORE. */
public final class UnresolvedTableCommand extends UnresolvedNode {
  private final TableCommand command;

  /**
   * @param arguments the command's values, then its columns, its files and its options
   */
  UnresolvedTableCommand(TableCommand command, LogicalPlan table, List<Expression> arguments) {
    super(Collections.singletonList(table), arguments);
    this.command = command;
  }

  public TableCommand command() {
    return command;
  }

  public Optional<Expression> value(TableCommand.Value clause) {
    int index = new ArrayList<>(command.values().keySet()).indexOf(clause);
    return index < 0 ? Optional.empty() : Optional.of(arguments().get(index));
  }

  public List<Expression> columns() {
    int first = command.values().size();
    return arguments().subList(first, first + command.columns().size());
  }

  public List<Expression> files() {
    int first = command.values().size() + command.columns().size();
    return arguments().subList(first, first + command.files().size());
  }

  public Map<String, Expression> options() {
    Map<String, Expression> options = new LinkedHashMap<>();
    int first = arguments().size() - command.options().size();
    for (int i = 0; i < command.options().size(); i++) {
      options.put(command.options().get(i).name().orElse(""), arguments().get(first + i));
    }
    return options;
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new UnresolvedTableCommand(command, inputs.get(0), arguments);
  }
}
