package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.SimpleTableFunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Tuple3;

/** The body of a table-valued function. */
public interface TableFunction {
  LogicalPlan plan(List<Expression> arguments) throws IOException;

  /** The function that an extension has injected under this name so far. */
  static Optional<TableFunction> injected(SparkSessionExtensions extensions, String name) {
    SimpleTableFunctionRegistry functions = new SimpleTableFunctionRegistry();
    extensions.registerTableFunctions(functions);
    // Some releases put a namespace of their own before the name.
    return Scala.stream(functions.listFunction())
        .filter(known -> known.funcName().equals(name))
        .findAny()
        .map(known -> functions.lookupFunctionBuilder(known).get())
        .map(builder -> arguments -> builder.apply(Scala.seq(arguments)));
  }

  static void inject(SparkSessionExtensions extensions, String name, TableFunction body) {
    extensions.injectTableFunction(
        new Tuple3<>(
            new FunctionIdentifier(name),
            new ExpressionInfo(TableFunction.class.getName(), name),
            Scala.function(
                arguments -> SparkErrors.whileAnalysing(() -> body.plan(Scala.list(arguments))))));
  }
}
