package io.hudisql.spark.ingest;

import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** Something that gains rows over time. */
public interface Source {
  StructType schema();

  /**
   * The rows after the table's position, in the columns of the schema, or nothing if there are
   * none. The position is moved past them.
   */
  Optional<LogicalPlan> take(Intake intake) throws IOException;
}
