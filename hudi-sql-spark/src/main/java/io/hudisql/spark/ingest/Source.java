package io.hudisql.spark.ingest;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Something that gains rows over time. */
public interface Source {
  /** Marks a column that only says something of a change, which SET * does not add to a table. */
  Metadata ABOUT_THE_ROW = new MetadataBuilder().putBoolean("hudi-sql.remark", true).build();

  static StructType withoutRemarks(StructType columns) {
    return new StructType(
        Arrays.stream(columns.fields())
            .filter(column -> !column.metadata().equals(ABOUT_THE_ROW))
            .toArray(StructField[]::new));
  }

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
