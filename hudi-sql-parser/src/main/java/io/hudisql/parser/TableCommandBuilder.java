package io.hudisql.parser;

import io.hudisql.parser.TableCommand.Flag;
import io.hudisql.parser.TableCommand.Kind;
import io.hudisql.parser.TableCommand.Parts;
import io.hudisql.parser.TableCommand.Value;
import io.hudisql.parser.grammar.FrameParser;
import io.hudisql.parser.grammar.FrameParserBaseVisitor;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Collects the clauses of each command on a table. */
final class TableCommandBuilder extends FrameParserBaseVisitor<Parts> {
  private final PartReader parts;

  TableCommandBuilder(PartReader parts) {
    this.parts = parts;
  }

  @Override
  public Parts visitAlterConstraint(FrameParser.AlterConstraintContext alter) {
    FrameParser.AddConstraintContext add = alter.addConstraint();
    if (add == null) {
      FrameParser.DropConstraintContext drop = alter.dropConstraint();
      Parts command = on(Kind.DROP_CONSTRAINT, alter.target(), drop.identifier());
      return flag(command, Flag.IF_EXISTS, drop.EXISTS());
    }
    Parts command = on(Kind.ADD_CONSTRAINT, alter.target(), add.identifier());
    command.values.put(Value.CONDITION, parts.inside(add.parenthesized(), "a condition"));
    return command;
  }

  @Override
  public Parts visitAlterClustering(FrameParser.AlterClusteringContext alter) {
    return columns(on(Kind.CLUSTER_BY, alter.target()), alter.columns());
  }

  @Override
  public Parts visitDescribe(FrameParser.DescribeContext describe) {
    Kind kind = describe.HISTORY() != null ? Kind.DESCRIBE_HISTORY : Kind.DESCRIBE_DETAIL;
    return limit(on(kind, describe.target()), describe.limit());
  }

  @Override
  public Parts visitRestore(FrameParser.RestoreContext restore) {
    Value point = restore.VERSION() != null ? Value.VERSION : Value.TIMESTAMP;
    return value(on(Kind.RESTORE, restore.target()), point, restore.expression());
  }

  @Override
  public Parts visitRevert(FrameParser.RevertContext revert) {
    return value(on(Kind.REVERT_COMMIT, revert.target()), Value.VERSION, revert.version());
  }

  @Override
  public Parts visitOptimize(FrameParser.OptimizeContext optimize) {
    Parts command = on(Kind.OPTIMIZE, optimize.target());
    if (optimize.zorder() != null) {
      columns(command, optimize.zorder().columns());
    }
    return value(command, Value.CONDITION, optimize.predicate());
  }

  @Override
  public Parts visitVacuum(FrameParser.VacuumContext vacuum) {
    Parts command = value(on(Kind.VACUUM, vacuum.target()), Value.HOURS, vacuum.number());
    return flag(command, Flag.DRY_RUN, vacuum.DRY());
  }

  @Override
  public Parts visitCheck(FrameParser.CheckContext check) {
    return on(Kind.CHECK_TABLE, check.target());
  }

  @Override
  public Parts visitCompact(FrameParser.CompactContext compact) {
    Kind kind = compact.RUN() != null ? Kind.RUN_COMPACTION : Kind.SCHEDULE_COMPACTION;
    return value(on(kind, compact.target()), Value.VERSION, compact.version());
  }

  @Override
  public Parts visitShow(FrameParser.ShowContext show) {
    Kind kind = show.COMPACTION() != null ? Kind.SHOW_COMPACTION : Kind.SHOW_INDEXES;
    return limit(on(kind, show.target()), show.limit());
  }

  @Override
  public Parts visitShowExternal(FrameParser.ShowExternalContext show) {
    Parts command = on(Kind.SHOW_CREATE_EXTERNAL_TABLE, show.target(), show.identifier());
    if (show.qualifiedName() != null) {
      command.nameOutside = parts.name(show.qualifiedName());
    }
    return command;
  }

  @Override
  public Parts visitCreateIndex(FrameParser.CreateIndexContext create) {
    Parts command = on(Kind.CREATE_INDEX, create.target(), create.name);
    if (create.kind != null) {
      command.indexType = PartReader.unquote(create.kind.getStart());
    }
    create.indexColumns().qualifiedName().forEach(c -> command.columns.add(parts.name(c)));
    create
        .indexColumns()
        .optionList()
        .forEach(options -> addOptions(command, options.optionGroup()));
    if (create.optionList() != null) {
      addOptions(command, create.optionList().optionGroup());
    }
    return flag(command, Flag.IF_NOT_EXISTS, create.EXISTS());
  }

  @Override
  public Parts visitDropIndex(FrameParser.DropIndexContext drop) {
    return flag(
        on(Kind.DROP_INDEX, drop.target(), drop.identifier()), Flag.IF_EXISTS, drop.EXISTS());
  }

  @Override
  public Parts visitRefreshIndex(FrameParser.RefreshIndexContext refresh) {
    return on(Kind.REFRESH_INDEX, refresh.target(), refresh.identifier());
  }

  @Override
  public Parts visitCopy(FrameParser.CopyContext copy) {
    Parts command = on(Kind.COPY_INTO, copy.target(), copy.identifier());
    copy.optionGroup().forEach(options -> addOptions(command, options));
    FrameParser.CopiedFilesContext chosen = copy.copiedFiles();
    if (chosen != null && chosen.PATTERN() != null) {
      value(command, Value.PATTERN, chosen.string(0));
    } else if (chosen != null) {
      chosen.string().forEach(name -> command.files.add(parts.fragment(name)));
    }
    if (copy.parenthesized() == null) {
      return value(command, Value.SOURCE, copy.string());
    }
    Fragment path = pathIn(copy.parenthesized());
    command.values.put(Value.SOURCE, path);
    command.query =
        parts.inside(copy.parenthesized(), "a query").replacing(path, TableCommand.FILES_IN_QUERY);
    return command;
  }

  /** What follows the FROM of a query itself, and not that of a subquery or of IS DISTINCT FROM. */
  private Fragment pathIn(FrameParser.ParenthesizedContext query) {
    List<Token> words = new ArrayList<>();
    query.enclosed().forEach(part -> words.add(part.getStart()));
    words.add(query.getStop());
    for (int i = 1;
        i < words.size() - 1 && words.get(0).getText().equalsIgnoreCase("SELECT");
        i++) {
      if (words.get(i).getType() == FrameParser.FROM
          && !words.get(i - 1).getText().equalsIgnoreCase("DISTINCT")) {
        Token path = words.get(i + 1);
        if (path.getType() == FrameParser.STRING || path.getType() == FrameParser.QUESTION_MARK) {
          return parts.fragment(path, path);
        }
        if (path.getType() == FrameParser.COLON) {
          return parts.fragment(path, words.get(i + 2));
        }
      }
    }
    throw new SqlSyntaxException(words.get(0), "expected SELECT ... FROM 'path'");
  }

  @Override
  public Parts visitShowPositions(FrameParser.ShowPositionsContext show) {
    return on(Kind.SHOW_POSITIONS, show.target());
  }

  @Override
  public Parts visitResetPosition(FrameParser.ResetPositionContext reset) {
    return value(on(Kind.RESET_POSITION, reset.target()), Value.SOURCE, reset.string());
  }

  @Override
  public Parts visitRefreshView(FrameParser.RefreshViewContext refresh) {
    Parts command = on(Kind.REFRESH_MATERIALIZED_VIEW, refresh.target());
    return flag(flag(command, Flag.FULL, refresh.FULL()), Flag.CASCADE, refresh.CASCADE());
  }

  @Override
  public Parts visitDropView(FrameParser.DropViewContext drop) {
    return flag(on(Kind.DROP_MATERIALIZED_VIEW, drop.target()), Flag.IF_EXISTS, drop.EXISTS());
  }

  @Override
  public Parts visitShowView(FrameParser.ShowViewContext show) {
    return on(Kind.SHOW_CREATE_MATERIALIZED_VIEW, show.target());
  }

  private void addOptions(Parts command, FrameParser.OptionGroupContext options) {
    for (FrameParser.OptionContext option : options.option()) {
      String written = option.getStart().getText();
      String key =
          option.qualifiedName() != null
              ? String.join(".", parts.name(option.qualifiedName()).parts())
              : written.substring(1, written.length() - 1);
      command.options.add(new Argument(key, parts.fragment(option.optionValue())));
    }
  }

  private Parts on(Kind kind, FrameParser.TargetContext target) {
    Parts command = new Parts(kind);
    if (target.qualifiedName() == null) {
      return value(command, Value.TABLE, target);
    }
    command.table = parts.name(target.qualifiedName());
    return command;
  }

  private Parts on(
      Kind kind, FrameParser.TargetContext target, FrameParser.IdentifierContext name) {
    Parts command = on(kind, target);
    command.name = PartReader.unquote(name.getStart());
    return command;
  }

  private Parts columns(Parts command, FrameParser.@Nullable ColumnsContext columns) {
    if (columns != null) {
      columns.qualifiedName().forEach(column -> command.columns.add(parts.name(column)));
    }
    return command;
  }

  private Parts limit(Parts command, FrameParser.@Nullable LimitContext limit) {
    return limit == null ? command : value(command, Value.LIMIT, limit.number());
  }

  private Parts value(Parts command, Value clause, @Nullable ParserRuleContext expression) {
    if (expression != null) {
      command.values.put(clause, parts.fragment(expression));
    }
    return command;
  }

  private static Parts flag(Parts command, Flag flag, @Nullable TerminalNode word) {
    if (word != null) {
      command.flags.add(flag);
    }
    return command;
  }
}
