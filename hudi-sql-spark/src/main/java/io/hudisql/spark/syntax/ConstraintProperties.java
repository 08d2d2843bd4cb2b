package io.hudisql.spark.syntax;

import io.hudisql.parser.ConstraintClause;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.compat.ParsedTable;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Feature;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ExplainCommand;

/**
 * Turns the PRIMARY KEY, CHECK and IDENTITY clauses of a new Hudi table into the properties that
 * mean them.
 */
final class ConstraintProperties {
  private final String table;
  private final Map<String, String> properties;
  private final Map<String, String> options;
  private boolean hasKey;

  private ConstraintProperties(
      String table, Map<String, String> properties, Map<String, String> options) {
    this.table = table;
    this.properties = properties;
    this.options = options;
  }

  /** The statement with those properties; nothing if its table is of another format. */
  static Optional<LogicalPlan> add(
      SparkSession session, LogicalPlan parsed, List<ConstraintClause> clauses) {
    if (parsed instanceof ExplainCommand) {
      ExplainCommand explain = (ExplainCommand) parsed;
      return add(session, explain.logicalPlan(), clauses)
          .map(plan -> DdlPlans.explaining(explain, plan));
    }
    return ParsedTable.of(parsed)
        .filter(
            table ->
                table.provider().filter(HudiEntries::isHudi).isPresent()
                    && table.isInSessionCatalog(session))
        .map(
            table -> {
              ConstraintProperties all =
                  new ConstraintProperties(
                      table.name().isEmpty() ? "the new table" : String.join(".", table.name()),
                      table.properties(),
                      table.options());
              // Named ones go first, so that no name that is made up takes theirs.
              clauses.stream()
                  .sorted(Comparator.comparing(clause -> !clause.name().isPresent()))
                  .forEach(all::add);
              return table.withProperties(all.properties);
            });
  }

  private void add(ConstraintClause clause) {
    if (clause.kind() == ConstraintClause.Kind.IDENTITY) {
      String key = Feature.IDENTITY + ":" + clause.columns().get(0);
      if (properties.put(key, String.join(",", clause.options())) != null) {
        throw invalid(clause, "a column has the clause twice");
      }
      return;
    }
    String words = String.join(" ", clause.options());
    if (!words.matches(
        "((ENFORCED|ENABLE|VALIDATE|(NO)?RELY|NOT DEFERRABLE|INITIALLY IMMEDIATE) ?)*")) {
      throw invalid(clause, "every statement enforces it, so leave out " + words);
    }
    switch (clause.kind()) {
      case PRIMARY_KEY:
        addKey(clause);
        break;
      case CHECK:
        addCheck(clause);
        break;
      case UNIQUE:
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "declare UNIQUE",
            table,
            "only the PRIMARY KEY is kept unique. Make those columns the key, or leave UNIQUE out");
      default:
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "declare a FOREIGN KEY",
            table,
            "nothing would enforce it. Leave it and its REFERENCES out");
    }
  }

  private void addKey(ConstraintClause clause) {
    String key = String.join(",", clause.columns());
    if (hasKey) {
      throw invalid(
          clause, "a table has one key. For a key of several columns, write PRIMARY KEY (a, b)");
    }
    hasKey = true;
    List<String> given =
        valuesOf(
            name -> TableProperties.hudiKey(name).equals(Optional.of(TableProperties.PRIMARY_KEY)));
    for (String other : given) {
      if (!storedNames(other).equalsIgnoreCase(storedNames(key))) {
        throw invalid(
            clause, "it names " + key + ", but primaryKey is '" + other + "'. Give one of the two");
      }
    }
    if (given.isEmpty()) {
      properties.put("primaryKey", key);
    }
  }

  private static String storedNames(String list) {
    return String.join(",", TableProperties.columnList(TableProperties.withStoredNames(list)));
  }

  private void addCheck(ConstraintClause clause) {
    String stem =
        clause.columns().stream().map(column -> column + "_check").findAny().orElse("check");
    String name = clause.name().orElse(stem);
    for (int number = 2; isTaken(name); number++) {
      if (clause.name().isPresent()) {
        throw invalid(clause, "the statement gives two of that name");
      }
      name = stem + "_" + number;
    }
    properties.put(Declarations.CONSTRAINT + name.toLowerCase(Locale.ROOT), clause.condition());
  }

  private boolean isTaken(String name) {
    return !valuesOf((Declarations.CONSTRAINT + name)::equalsIgnoreCase).isEmpty();
  }

  private List<String> valuesOf(Predicate<String> name) {
    return Stream.concat(properties.entrySet().stream(), options.entrySet().stream())
        .filter(property -> name.test(property.getKey()))
        .map(Map.Entry::getValue)
        .collect(Collectors.toList());
  }

  private HudiSqlException invalid(ConstraintClause clause, String reason) {
    return ErrorClass.HUDI_INVALID_CONSTRAINT.with(
        clause.name().orElse(clause.kind().name().replace('_', ' ')), table, reason);
  }
}
