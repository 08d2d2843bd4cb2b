package io.hudisql.planner.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.table.error.ErrorClass;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;

/**
 * Stops Spark from writing a Hudi table as a folder of files: its overwrite would delete the table.
 */
public final class UnsafeWriteCheck {
  private UnsafeWriteCheck() {}

  public static void check(LogicalPlan plan) {
    if (plan instanceof InsertIntoHadoopFsRelationCommand) {
      InsertIntoHadoopFsRelationCommand write = (InsertIntoHadoopFsRelationCommand) plan;
      if (write.fileFormat().getClass().getSimpleName().contains("Hoodie")
          || Scala.optional(write.fileIndex())
              .filter(files -> files.getClass().getSimpleName().contains("Hoodie"))
              .isPresent()
          || Scala.optional(write.catalogTable()).filter(HudiEntries::isHudi).isPresent()) {
        throw SparkErrors.refusal(
            ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                "write through a view or a read-only alias",
                write.outputPath(),
                "name the table itself"));
      }
    }
  }
}
