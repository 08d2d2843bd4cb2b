package io.hudisql.spark.ingest;

import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** Something that gains rows over time. */
public interface Source {
  StructType schema();

  /** The type of its hidden column {@code _metadata}, if it has one. */
  default Optional<StructType> metadata() {
    return Optional.empty();
  }

  /** Where its bad records go. Such a source calls {@link Intake#mayReject} for each batch. */
  default Optional<String> rejectsTable() {
    return Optional.empty();
  }

  /**
   * The rows after the table's position, in the columns of the schema, or nothing if there are
   * none. The position is moved past them. If the intake asks for it, {@code _metadata} comes last.
   */
  Optional<LogicalPlan> take(Intake intake) throws IOException;
}
