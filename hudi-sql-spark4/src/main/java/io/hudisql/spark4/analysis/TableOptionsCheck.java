package io.hudisql.spark4.analysis;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Scope;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Refuses {@code name WITH (options)} on a Hudi table, but for Spark's own time travel. Spark gives
 * every mention of a table the options of the first, so this must run before it looks one up.
 */
final class TableOptionsCheck extends Rule<LogicalPlan> {
  private final SparkSession session;

  TableOptionsCheck(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    plan.foreach(
        Scala.procedure(
            node -> {
              // A DataFrame reader's options come from no line of SQL, and are honoured.
              if (tableIn(node) instanceof UnresolvedRelation table
                  && table.origin().line().isDefined()) {
                check(table);
              }
            }));
    return plan;
  }

  /** These nodes do not count their table as a child. */
  private static Object tableIn(LogicalPlan node) {
    if (node instanceof InsertIntoStatement insert) {
      return insert.table();
    }
    if (node instanceof V2WriteCommand write) {
      return write.table();
    }
    return node instanceof RelationTimeTravel travel ? travel.relation() : node;
  }

  private void check(UnresolvedRelation table) {
    SQLConf conf = Sessions.conf(session);
    Set<String> options = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    options.addAll(table.options().asCaseSensitiveMap().keySet());
    options.remove(UnresolvedRelation.REQUIRED_WRITE_PRIVILEGES());
    options.remove(conf.getConf(SQLConf.TIME_TRAVEL_VERSION_KEY()));
    options.remove(conf.getConf(SQLConf.TIME_TRAVEL_TIMESTAMP_KEY()));
    if (!options.isEmpty() && TableLookup.finds(session, Scala.list(table.multipartIdentifier()))) {
      SparkErrors.whileAnalysing(
          () -> {
            throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                "use the options " + options,
                table.tableName(),
                remedy(options.iterator().next(), table.options()));
          });
    }
  }

  /** What says the same in SQL. A name that is no option anywhere fails with its own remedy. */
  private static String remedy(String name, Map<String, String> options) {
    Map<String, String> option = Map.of(name, options.get(name));
    if (!SettingCheck.WRITE_OPTION.knows(name)) {
      SettingCheck.READ_OPTION.check(option);
    }
    Setting setting = Setting.find(name).orElse(null);
    if (setting == null) {
      SettingCheck.WRITE_OPTION.check(option);
    }
    if (setting == null || setting.scopes().contains(Scope.SESSION)) {
      return "SET them in the session instead";
    }
    return switch (setting.topic()) {
      case READS -> "use table_changes";
      case ONE_WRITE ->
          "use INSERT ... REPLACE WHERE, MERGE WITH SCHEMA EVOLUTION or TRANSACTION, or a DataFrame's writeTo";
      default -> "they are properties of the table";
    };
  }
}
