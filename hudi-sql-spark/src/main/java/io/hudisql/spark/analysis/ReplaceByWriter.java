package io.hudisql.spark.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.EarlyRules;
import io.hudisql.spark.ddl.WhenExists;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;

/**
 * Does for {@code writeTo}'s {@code replace} and {@code createOrReplace} what the parser does for
 * SQL.
 */
final class ReplaceByWriter extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof ReplaceTableAsSelect)) {
      return plan;
    }
    ReplaceTableAsSelect replace = (ReplaceTableAsSelect) plan;
    boolean isOurs =
        replace.name() instanceof ResolvedIdentifier
            && CatalogV2Util.isSessionCatalog(((ResolvedIdentifier) replace.name()).catalog())
            && Scala.optional(replace.tableSpec().provider())
                .filter(HudiEntries::isHudi)
                .isPresent();
    if (!isOurs) {
      return plan;
    }
    Map<String, String> options = Scala.map(replace.writeOptions());
    options.putAll(WhenExists.mark(replace.orCreate()));
    return EarlyRules.asCreate(replace, options);
  }
}
