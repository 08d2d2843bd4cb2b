package io.hudisql.spark.ingest;

import java.util.Collections;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** How a source's batch is read again, should the statement fail for one of its records. */
public interface Rereading {
  /** The batch's columns and then a {@link Rejects#RECORD}. It fails for no record. */
  LogicalPlan records();

  /** By file, the first line that no earlier batch has had, if this one starts before that. */
  default Map<String, Long> firstNewLines() {
    return Collections.emptyMap();
  }

  /** What the statement reads, given the batch's columns for the records that are not rejected. */
  default LogicalPlan completed(LogicalPlan accepted) {
    return accepted;
  }
}
