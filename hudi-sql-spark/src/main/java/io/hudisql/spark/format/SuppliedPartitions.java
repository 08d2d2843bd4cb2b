package io.hudisql.spark.format;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Raise;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.table.error.ErrorClass;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/** A job that was written for Hudi's writer brings a table's hidden partition columns along. */
final class SuppliedPartitions {
  private SuppliedPartitions() {}

  /** The rows without those columns. One with another value than is computed fails the write. */
  static LogicalPlan removed(SparkSession session, TableSchema table, LogicalPlan given) {
    String zone = Sessions.conf(session).sessionLocalTimeZone();
    LogicalPlan rows = given;
    for (PartitionTransform hidden : table.hiddenPartitions()) {
      int index = FieldPath.indexOf(rows.schema(), hidden.name());
      if (index < 0) {
        continue;
      }
      List<Attribute> columns = Plans.output(rows);
      Optional<FieldPath> source = FieldPath.find(rows.schema(), hidden.source().parts());
      if (source.isPresent()) {
        Expression computed =
            hidden.from(Exprs.cast(source.get().of(columns), hidden.source().type(), zone, true));
        Expression failure =
            new Raise(
                DataTypes.BooleanType,
                ErrorClass.HUDI_CHECK_VIOLATION,
                Arrays.asList(
                    table.definition().name(), "PARTITIONED BY", hidden.name() + " = " + hidden));
        Expression supplied = Exprs.cast(columns.get(index), hidden.type(), zone, true);
        rows =
            Plans.filter(Exprs.ifElse(Exprs.same(supplied, computed), Exprs.TRUE, failure), rows);
      }
      columns.remove(index);
      rows = Plans.project(columns, rows);
    }
    return rows;
  }
}
