package io.hudisql.planner.scan;

import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A Hudi table in a plan. Its writes never run through it: the analyzer's rules take them. */
public interface PlannedTable {
  String name();

  String location();

  TableSchema tableSchema();

  boolean isPinned();

  /** This table, held at one snapshot. */
  PlannedTable pinned(TableSnapshot at, ScanScope scope);

  /** The table as it is now, under the settings of one write. */
  PlannedTable withOptions(SparkSession session, Map<String, String> options);

  /** A node that reads these columns of it. */
  LogicalPlan reading(List<AttributeReference> output);

  /** The node, reading this table in place of its own. */
  LogicalPlan inPlaceOf(LogicalPlan node);

  /** The columns of a node that reads it, and then the meta columns. */
  List<AttributeReference> withMetaColumns(LogicalPlan node);
}
