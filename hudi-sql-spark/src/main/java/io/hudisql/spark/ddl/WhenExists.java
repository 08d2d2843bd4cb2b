package io.hudisql.spark.ddl;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.compat.ParsedTable;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What a CREATE or REPLACE statement does about a table that has the name. */
public enum WhenExists {
  FAIL,
  SKIP,
  /** CREATE OR REPLACE. */
  REPLACE,
  /** REPLACE, which fails if there is none. */
  MUST_REPLACE;

  private static final String MARK = "hudi-sql.replace";

  /**
   * Spark refuses REPLACE for Hudi before an extension's rules have run. So as it leaves the parser
   * it becomes a CREATE, with a property that says what it was.
   */
  public static LogicalPlan markReplace(SparkSession session, LogicalPlan parsed) {
    return ParsedTable.of(parsed)
        .filter(
            table -> parsed.nodeName().startsWith("Replace") && table.isInSessionCatalog(session))
        .flatMap(ParsedTable::provider)
        .filter(HudiEntries::isHudi)
        .map(provider -> DdlPlans.replaceAsCreate(parsed, provider, WhenExists::mark))
        .orElse(parsed);
  }

  /** The property, or the option of a write, by which a CREATE says that it was a REPLACE. */
  public static Map<String, String> mark(boolean orCreate) {
    return Collections.singletonMap(MARK, (orCreate ? REPLACE : MUST_REPLACE).name());
  }

  public static WhenExists of(CatalogTable wanted, boolean ifNotExists) {
    Map<String, String> marks = Scala.map(wanted.storage().properties());
    marks.putAll(Scala.map(wanted.properties()));
    return Optional.ofNullable(marks.get(MARK))
        .map(mark -> mark.equals(REPLACE.name()) ? REPLACE : MUST_REPLACE)
        .orElse(ifNotExists ? SKIP : FAIL);
  }

  public static CatalogTable unmarked(CatalogTable wanted) {
    Map<String, String> properties = Scala.map(wanted.properties());
    Map<String, String> options = Scala.map(wanted.storage().properties());
    properties.remove(MARK);
    properties.remove(DbtNode.MARK);
    options.remove(MARK);
    return CatalogTables.withProperties(wanted, properties, options);
  }

  public boolean replaces() {
    return this == REPLACE || this == MUST_REPLACE;
  }
}
