package io.hudisql.planner.analysis;

import io.hudisql.planner.command.CommandBody;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Scope;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.types.StructType;

/**
 * A write that defines its table. Spark hands over all its options as the table's, but those of one
 * write must hold for that write and then be forgotten.
 */
public final class FirstRows {
  private final SparkSession session;
  private final Map<String, String> own = new HashMap<>();
  private final TableRequest request;
  private final boolean sparesRows;

  public FirstRows(SparkSession session, CatalogTable wanted, LogicalPlan query) {
    this.session = session;
    Map<String, String> lasting = new HashMap<>();
    WriteOptions.ofWholeOverwrite(Scala.map(wanted.storage().properties()))
        .forEach((name, value) -> (isOfOneWrite(name) ? own : lasting).put(name, value));
    SettingCheck.WRITE_OPTION.check(own);
    sparesRows =
        Setting.REPLACE_WHERE.among(own).isPresent()
            || WriteOptions.asksForDynamic(own)
            || WriteOptions.asksForDynamic(lasting);
    request =
        new TableRequest(
            session,
            CatalogTables.withProperties(wanted, Scala.map(wanted.properties()), lasting),
            Setting.REPLACE_WHERE
                .among(own)
                .map(sql -> passing(sql, query, wanted.identifier().unquotedString()))
                .orElse(query));
  }

  private static boolean isOfOneWrite(String name) {
    return Setting.find(name)
        .filter(setting -> setting.scopes().contains(Scope.WRITE))
        .filter(setting -> !setting.scopes().contains(Scope.TABLE))
        .isPresent();
  }

  private static LogicalPlan passing(String sql, LogicalPlan query, String table) {
    List<AttributeReference> columns =
        Plans.output(query).stream()
            .map(AttributeReference.class::cast)
            .collect(Collectors.toList());
    return Inserts.passing(query, Constraints.resolve(columns, sql), sql, table);
  }

  /** The command for the request, which runs under those options. */
  public LogicalPlan command(Wrapper wrapper, Function<TableRequest, RunnableCommand> maker) {
    RunnableCommand command = maker.apply(request);
    return own.isEmpty() && !sparesRows
        ? (LogicalPlan) command
        : wrapper.of(
            request.displayName(),
            new StructType(),
            current -> {
              refuseToReplaceMore();
              return Scala.list(command.run(withSettings(current)));
            });
  }

  /** Defining a table replaces all rows at its location, also those that an option would spare. */
  private void refuseToReplaceMore() throws IOException {
    if (sparesRows
        && (session.sessionState().catalog().tableExists(request.name())
            || Sessions.address(
                    session, request.displayName(), request.location(), Collections.emptyMap())
                .exists())) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "replace some rows while defining the table",
          request.displayName(),
          "overwrite the table that exists, after registering it by CREATE TABLE ... LOCATION if it has no name");
    }
  }

  private SparkSession withSettings(SparkSession current) {
    SparkSession copy = Sessions.copy(current);
    Setting.WRITE_OPERATION
        .among(own)
        .ifPresent(operation -> copy.conf().set(Setting.WRITE_OPERATION.key(), operation));
    if (Setting.TXN_APP_ID.among(own).isPresent() || Setting.TXN_VERSION.among(own).isPresent()) {
      carry(copy, Setting.TXN_APP_ID, Setting.SESSION_TXN_APP_ID);
      carry(copy, Setting.TXN_VERSION, Setting.SESSION_TXN_VERSION);
    }
    return copy;
  }

  private void carry(SparkSession copy, Setting option, Setting setting) {
    copy.conf().unset(setting.key());
    option.among(own).ifPresent(value -> copy.conf().set(setting.key(), value));
  }

  /** Makes a command of the Spark line's. */
  public interface Wrapper {
    LogicalPlan of(String subject, StructType result, CommandBody body);
  }
}
