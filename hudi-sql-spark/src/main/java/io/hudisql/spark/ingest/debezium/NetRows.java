package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** A plan with one row for each key, as {@link NetChanges} gives it. */
final class NetRows {
  final LogicalPlan plan;
  private final List<AttributeReference> output;
  private final int width;

  /**
   * @param states rows of {@link KeyState}, of this type
   */
  NetRows(
      SparkSession session, int width, StructType type, JavaRDD<InternalRow> states, long bytes) {
    this.width = width;
    output = Exprs.attributes(type);
    plan =
        Plans.filter(
            Exprs.isNotNull(changeType()),
            Constructors.LINE.ofRows(session, output, states, bytes));
  }

  List<AttributeReference> columns() {
    return output.subList(0, width);
  }

  Attribute get(EventColumns column) {
    return output.get(column.after(width));
  }

  Attribute changeType() {
    return added(0);
  }

  /** The bits of the columns that have no value yet; NULL if all have. */
  Attribute lacking() {
    return added(1);
  }

  /** The bits of those whose value came in an event that was rejected; NULL if none did. */
  Attribute lost() {
    return added(2);
  }

  /** The key of the stored row that has the other values, if any may. A delete has its own. */
  Attribute storedKey() {
    return added(3);
  }

  /** The values, and then {@code _change_type}, {@code _change_order} and the record. */
  LogicalPlan result(List<? extends Expression> values, Expression record, LogicalPlan from) {
    List<Expression> all = new ArrayList<>(values);
    Collections.addAll(all, changeType(), get(EventColumns.OFFSET), record);
    return named(all, from);
  }

  static LogicalPlan named(List<Expression> values, LogicalPlan from) {
    return Plans.project(
        IntStream.range(0, values.size())
            .mapToObj(i -> Exprs.alias(values.get(i), "column" + i))
            .collect(Collectors.toList()),
        from);
  }

  private Attribute added(int index) {
    return output.get(width + EventColumns.values().length + index);
  }
}
