package io.hudisql.spark.write;

import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.ChangeSummary.Tally;
import io.hudisql.planner.stage.Outcome;
import io.hudisql.planner.stage.StagedChanges;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/** Sorts a statement's new rows as the table's CLUSTER BY says, before they are given files. */
final class LoadOrder {
  /** In Spark's format. Fewer rows than this fill no file, and hardly a page of one. */
  private static final long FEW_BYTES = 4 << 20;

  private static final long MOST_BYTES_PER_TASK = 256 << 20;

  private LoadOrder() {}

  /** Returns whether it has sorted them. */
  static boolean apply(SparkSession session, StagedChanges changes) {
    TableSchema schema = changes.format().schema();
    List<FieldPath> fields = ClusterColumns.of(schema);
    long bytes =
        fields.isEmpty() ? 0 : changes.byGroup().values().stream().mapToLong(Tally::bytes).sum();
    if (bytes <= Math.min(FEW_BYTES, schema.definition().settings().maxFileBytes())) {
      return false;
    }
    int tasks =
        (int) Math.max(session.sparkContext().defaultParallelism(), bytes / MOST_BYTES_PER_TASK);
    changes.reorderNewRows(
        rows -> {
          List<Attribute> all = Plans.output(rows);
          List<Attribute> values = all.subList(Outcome.FIRST_VALUE, all.size());
          return Curve.sorted(
              session,
              rows,
              Collections.singletonList(all.get(Outcome.SLICE)),
              fields.stream().map(field -> field.of(values)).collect(Collectors.toList()),
              Curve.OF_CLUSTER_BY,
              tasks,
              true);
        });
    return true;
  }
}
