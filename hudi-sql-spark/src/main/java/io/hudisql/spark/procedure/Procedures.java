package io.hudisql.spark.procedure;

import io.hudisql.planner.command.Results;
import io.hudisql.spark.command.TableAction;
import io.hudisql.table.error.ErrorClass;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Finds the procedure that a CALL names, among ours and then among those of Hudi's bundle. */
public final class Procedures {
  private static final String FILTER = "filter";

  private Procedures() {}

  /** The answer is the same with and without a bundle. */
  public static boolean exists(String name) {
    return OwnProcedures.names().contains(name) || BundleCalls.knows(name);
  }

  public static List<String> names() {
    return Stream.concat(OwnProcedures.names().stream(), BundleCalls.names().stream())
        .sorted()
        .collect(Collectors.toList());
  }

  /**
   * Checks a call, and gives its command.
   *
   * @param names one for each value; empty where that is given by position
   */
  public static LogicalPlan call(
      String name, List<Optional<String>> names, List<Expression> values) {
    Procedure procedure = named(name);
    Arguments arguments = new Arguments(name, procedure.parameters, names, values);
    // Hudi's own filter knows few functions, and takes an error for false.
    Optional<String> filter = arguments.take(FILTER).filter(text -> !text.trim().isEmpty());
    return new TableAction(
        "CALL " + name,
        procedure.result,
        session -> {
          List<Row> rows = procedure.body.run(session, arguments);
          return filter.isPresent()
              ? session.createDataFrame(rows, procedure.result).filter(filter.get()).collectAsList()
              : rows;
        });
  }

  private static Procedure named(String name) {
    if (!exists(name)) {
      throw ErrorClass.HUDI_PROCEDURE_NOT_FOUND.with(name);
    }
    return OwnProcedures.find(name).orElseGet(() -> BundleCalls.procedure(name));
  }

  static List<Row> help(Arguments arguments) {
    return Results.row(
        arguments.has("cmd")
            ? named(arguments.text("cmd").get().trim().toLowerCase(Locale.ROOT)).describe()
            : "CALL help('name') gives a procedure's parameters and result.\nprocedures:\n\t"
                + String.join("\n\t", OwnProcedures.names())
                + "\nwith a bundle of Hudi 1.2:\n\t"
                + String.join("\n\t", BundleCalls.names())
                + "\n");
  }
}
