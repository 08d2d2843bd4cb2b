package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.Rejects;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** One format of files. */
interface SourceFormat {
  /** False if values go by position. */
  default boolean namesColumns() {
    return true;
  }

  /**
   * The columns of these files.
   *
   * @param known its types decide where the files contradict each other
   */
  StructType infer(List<InputFile> files, Reading known) throws IOException;

  /**
   * The rows of these files.
   *
   * @param describes whether each row ends in a {@link Rejects#RECORD}, so that none fails
   */
  LogicalPlan read(List<InputFile> files, Reading reading, boolean describes);
}
