package io.hudisql.spark.testing;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.types.DataTypes;

/** The cases use some of Spark 3's functions to make their rows and to read them. */
final class LaterFunctions {
  private static final Map<String, Function<List<Expression>, Expression>> BY_NAME =
      Map.of(
          "array_append",
              arguments ->
                  new Concat(Scala.seq(List.of(arguments.get(0), Exprs.array(arguments.get(1))))),
          "count_if",
              arguments ->
                  new Count(
                      Scala.seqOf(
                          new If(
                              arguments.get(0),
                              Exprs.TRUE,
                              Exprs.literal(null, DataTypes.BooleanType)))),
          "raise_error",
              arguments ->
                  new Computed(Scala.seq(arguments), DataTypes.StringType, LaterFunctions::raise),
          "timestamp_seconds",
              arguments -> Exprs.cast(arguments.get(0), DataTypes.TimestampType, "UTC", false));

  private LaterFunctions() {}

  static void register(SparkSession session) {
    BY_NAME.forEach(
        (name, body) ->
            session
                .sessionState()
                .functionRegistry()
                .createOrReplaceTempFunction(
                    name, Scala.function(arguments -> body.apply(Scala.list(arguments)))));
  }

  private static Object raise(InternalRow arguments) {
    throw new IllegalStateException(arguments.getString(0));
  }
}
