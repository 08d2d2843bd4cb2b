package io.hudisql.spark.analysis;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.statement.Target;
import io.hudisql.planner.statement.TextConstants;
import io.hudisql.spark.syntax.MixedValues;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Types the text in {@link MixedValues} by the columns of a Hudi table, and lets Spark go on. */
final class ValuesAnalysis implements StatementRule {
  private final SparkSession session;

  ValuesAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    return MixedValues.release(
        node,
        () -> {
          InsertIntoStatement insert = (InsertIntoStatement) node;
          return StatementRule.targetOf(insert.table())
              .filter(target -> !insert.byName())
              .map(target -> typing(insert, target))
              .orElse((value, place) -> value);
        });
  }

  private BiFunction<Expression, Integer, Expression> typing(
      InsertIntoStatement insert, Target target) {
    List<String> names = Scala.list(insert.userSpecifiedCols());
    if (names.isEmpty()) {
      names.addAll(Arrays.asList(target.schema().columns().fieldNames()));
      Scala.map(insert.partitionSpec())
          .forEach(
              (name, value) ->
                  names.removeIf(column -> value.isDefined() && column.equalsIgnoreCase(name)));
    }
    int[] columns =
        names.stream()
            .mapToInt(name -> FieldPath.indexOf(target.schema().columns(), name))
            .toArray();
    TextConstants constants =
        new TextConstants(Sessions.conf(session), target, Collections.emptyList(), false);
    return (value, place) ->
        place < columns.length && columns[place] >= 0
            ? constants.typed(value, target.columns().get(columns[place]))
            : value;
  }
}
