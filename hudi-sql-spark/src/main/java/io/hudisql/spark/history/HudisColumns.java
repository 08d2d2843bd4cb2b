package io.hudisql.spark.history;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.statement.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Puts a plan's columns in the shape that a reader expects. */
public final class HudisColumns {
  private HudisColumns() {}

  /** As Hudi's reader gives a table: the meta columns first, and the partition columns last. */
  public static List<String> of(TableSchema table) {
    List<String> names = new ArrayList<>(Arrays.asList(table.inStoredOrder().fieldNames()));
    names.removeIf(name -> !table.isShown(name));
    for (FieldPath partition : table.partitionFields()) {
      if (!partition.isNested() && names.remove(partition.name())) {
        names.add(partition.name());
      }
    }
    if (table.definition().hasMetaFields()) {
      names.addAll(0, HoodieRecord.HOODIE_META_COLUMNS);
    }
    return names;
  }

  /** The rows of a table's relation in those columns. */
  public static LogicalPlan from(LogicalPlan relation) {
    Target table = new Target(relation);
    return Plans.project(
        of(table.schema()).stream().map(table::named).collect(Collectors.toList()),
        ((DataSourceV2Relation) relation).withMetadataColumns());
  }

  /** The rows under these attributes, found by name. One that the plan lacks is NULL. */
  public static LogicalPlan under(
      SparkSession session, List<? extends Attribute> wanted, LogicalPlan rows) {
    String zone = Sessions.conf(session).sessionLocalTimeZone();
    List<Attribute> given = Plans.output(rows);
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute column : wanted) {
      int index = FieldPath.indexOf(rows.schema(), column.name());
      Expression value =
          index < 0
              ? Exprs.literal(null, column.dataType())
              : Exprs.cast(given.get(index), column.dataType(), zone, true);
      columns.add(Exprs.standingFor(value, column));
    }
    return Plans.project(columns, rows);
  }
}
