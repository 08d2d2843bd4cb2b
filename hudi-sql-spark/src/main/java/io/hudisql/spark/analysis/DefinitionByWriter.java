package io.hudisql.spark.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.EarlyRules;
import io.hudisql.spark.ddl.WhenExists;
import io.hudisql.spark.syntax.LayoutClauses;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;

/** Does for the tables that {@code writeTo} creates or replaces what the parser does for SQL. */
final class DefinitionByWriter extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof ReplaceTableAsSelect) {
      ReplaceTableAsSelect replace = (ReplaceTableAsSelect) plan;
      if (isOurs(replace.name(), replace.tableSpec())) {
        Map<String, String> options = Scala.map(replace.writeOptions());
        options.putAll(WhenExists.mark(replace.orCreate()));
        return apply(EarlyRules.asCreate(replace, options));
      }
    }
    if (plan instanceof CreateTableAsSelect) {
      CreateTableAsSelect create = (CreateTableAsSelect) plan;
      if (isOurs(create.name(), create.tableSpec())) {
        return LayoutClauses.ofWriter(create);
      }
    }
    return plan;
  }

  private static boolean isOurs(LogicalPlan name, TableSpecBase table) {
    return name instanceof ResolvedIdentifier
        && CatalogV2Util.isSessionCatalog(((ResolvedIdentifier) name).catalog())
        && Scala.optional(table.provider()).filter(HudiEntries::isHudi).isPresent();
  }
}
