package io.hudisql.spark.ddl;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Adds and drops CHECK constraints. */
public final class CheckConstraints {
  private CheckConstraints() {}

  public static void add(SparkSession session, HudiTable table, String given, String sql)
      throws IOException {
    String name = given.toLowerCase(Locale.ROOT);
    String existing = Constraints.of(table.tableSchema().definition()).get(name);
    if (existing != null) {
      throw ErrorClass.HUDI_INVALID_CONSTRAINT.with(
          name,
          table.name(),
          "the table has one of that name, CHECK (" + existing + "). Drop that first");
    }
    Constraints.check(table.name(), table.tableSchema().columns(), name, sql);
    Redefinition redefinition = new Redefinition(session, table, "ADD CONSTRAINT");
    redefinition.refusing(
        row -> Exprs.not(Constraints.resolve(row, sql)),
        () -> ErrorClass.HUDI_CHECK_VIOLATION.with(table.name(), name, sql));
    redefinition.commit(
        declaring(table, declarations -> declarations.put(Declarations.CONSTRAINT + name, sql)));
  }

  public static void drop(SparkSession session, HudiTable table, String given, boolean ifExists)
      throws IOException {
    String name = given.toLowerCase(Locale.ROOT);
    Set<String> names = Constraints.of(table.tableSchema().definition()).keySet();
    if (names.contains(name)) {
      new Redefinition(session, table, "DROP CONSTRAINT")
          .commit(
              declaring(
                  table, declarations -> declarations.remove(Declarations.CONSTRAINT + name)));
    } else if (!ifExists) {
      throw ErrorClass.HUDI_INVALID_CONSTRAINT.with(
          name, table.name(), "it does not exist. The table has " + names);
    }
  }

  private static TableDefinition declaring(HudiTable table, Consumer<Map<String, String>> change) {
    TableDefinition before = TableDefinition.from(table.tableSchema().definition());
    Map<String, String> declarations = Declarations.among(before.settings().asMap());
    declarations.put(StoredSettings.COLUMNS, table.tableSchema().columns().json());
    change.accept(declarations);
    return before.withSchema(before.schemaJson(), before.settings().declaring(declarations));
  }

  /** Fails if a change of columns takes away one that a constraint reads. */
  static void checkStillHold(TableDefinition table, StructType columns) {
    Constraints.of(table)
        .forEach(
            (name, sql) -> {
              try {
                Constraints.check(table.name(), columns, name, sql);
              } catch (Exception unresolved) {
                throw ErrorClass.HUDI_UNSUPPORTED_OPERATION
                    .with(
                        "change these columns",
                        table.name(),
                        "the constraint "
                            + name
                            + ", CHECK ("
                            + sql
                            + "), needs them. Drop it first")
                    .causedBy(unresolved);
              }
            });
  }
}
