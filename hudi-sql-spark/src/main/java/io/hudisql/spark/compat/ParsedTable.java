package io.hudisql.spark.compat;

import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedTableSpec;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.internal.SQLConf;

/** The table that a CREATE or REPLACE statement defines, as the parser leaves it. */
public final class ParsedTable {
  private final LogicalPlan statement;
  private final UnresolvedTableSpec spec;

  private ParsedTable(LogicalPlan statement, UnresolvedTableSpec spec) {
    this.statement = statement;
    this.spec = spec;
  }

  public static Optional<ParsedTable> of(LogicalPlan statement) {
    return Scala.stream(statement.expressions())
        .filter(UnresolvedTableSpec.class::isInstance)
        .findAny()
        .map(spec -> new ParsedTable(statement, (UnresolvedTableSpec) spec));
  }

  /**
   * Adds a property by which analysis tells what a parsed CREATE TABLE, or EXPLAIN of one, stands
   * for. Nothing unless the table is in the session catalog.
   */
  public static Optional<LogicalPlan> mark(
      SparkSession session, LogicalPlan parsed, String mark, String value) {
    if (parsed instanceof ExplainCommand) {
      ExplainCommand explain = (ExplainCommand) parsed;
      return mark(session, explain.logicalPlan(), mark, value)
          .map(marked -> DdlPlans.explaining(explain, marked));
    }
    return of(parsed)
        .filter(table -> table.isInSessionCatalog(session))
        .map(
            table -> {
              Map<String, String> properties = table.properties();
              properties.put(mark, value);
              return table.withProperties(properties);
            });
  }

  /** The analysed table without that property. */
  public static CatalogTable unmarked(CatalogTable table, String mark) {
    Map<String, String> properties = Scala.map(table.properties());
    properties.remove(mark);
    return CatalogTables.withProperties(table, properties, Scala.map(table.storage().properties()));
  }

  /** Empty for IDENTIFIER(...). */
  public List<String> name() {
    LogicalPlan name = statement.children().head();
    return name instanceof UnresolvedIdentifier
        ? Scala.list(((UnresolvedIdentifier) name).nameParts())
        : Collections.emptyList();
  }

  public boolean isInSessionCatalog(SparkSession session) {
    return Catalogs.SESSION.equalsIgnoreCase(
        Catalogs.namedBy(session, name()).orElseGet(() -> Catalogs.current(session)).name());
  }

  /** What follows USING, or the session's default; nothing for a table in one of Hive's formats. */
  public Optional<String> provider() {
    if (spec.provider().isDefined() || spec.serde().isDefined()) {
      return Scala.optional(spec.provider());
    }
    SQLConf conf = SQLConf.get();
    boolean isHive =
        statement.nodeName().startsWith("Create")
            && (Boolean) conf.getConf(SQLConf.LEGACY_CREATE_HIVE_TABLE_BY_DEFAULT())
            && !(statement instanceof CreateTableAsSelect && conf.convertCTAS());
    return isHive ? Optional.empty() : Optional.of(conf.defaultDataSourceName());
  }

  /** Whether Spark's parser has found any. */
  public boolean hasConstraints() {
    return Scala.field(spec, "constraints")
        .filter(all -> ((scala.collection.Seq<?>) all).nonEmpty())
        .isPresent();
  }

  public Map<String, String> properties() {
    return Scala.map(spec.properties());
  }

  /** A value that is not a literal is given as its expression. */
  public Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    Scala.list(spec.optionExpression().options())
        .forEach(option -> options.put(option._1(), String.valueOf(option._2())));
    return options;
  }

  /** The statement, with these in place of its properties. */
  public LogicalPlan withProperties(Map<String, String> properties) {
    Expression changed = SparkCall.COPY_SPEC.on(spec, Scala.immutable(properties), spec.provider());
    return (LogicalPlan)
        statement.mapExpressions(Scala.function(part -> part.equals(spec) ? changed : part));
  }
}
