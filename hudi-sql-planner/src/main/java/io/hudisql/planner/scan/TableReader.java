package io.hudisql.planner.scan;

import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.library.Implementations;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** What the planner asks about stored rows besides a scan. */
public interface TableReader {
  TableReader LINE = Implementations.of(TableReader.class);

  /** The Hudi table that a plan node reads, if any. */
  Optional<? extends PlannedTable> tableOf(LogicalPlan node);

  long countRows(
      SparkSession session, TableSnapshot snapshot, TableSchema schema, List<Slice> slices);

  /** The slices whose logs delete a key that passes the test. */
  List<Slice> deletingAny(
      SparkSession session,
      TableSnapshot snapshot,
      TableSchema schema,
      List<Slice> slices,
      KeyTest test);

  /** The slices that may hold a row which passes all the conditions: without statistics, all. */
  default List<Slice> prune(
      TableSnapshot snapshot, TableSchema schema, List<Slice> slices, List<Expression> conditions) {
    return slices;
  }

  /** The column's bounds, in the slices where they are known and cover each row that can match. */
  default Map<Slice, Bounds> bounds(
      TableSnapshot snapshot, List<Slice> slices, Attribute column, boolean nullMatches) {
    return Collections.emptyMap();
  }

  /** The columns that merging a log reads whole, whichever of their fields a query wants. */
  List<String> columnsReadWhole(TableSchema schema);

  Merger merger(TableSchema schema);

  /** A test of a record key. */
  interface KeyTest extends Serializable {
    boolean passes(String partition, String key);
  }

  /** A table's own merger or payload class, on rows with the table's columns. */
  interface Merger {
    /**
     * Null if the row is gone, and {@code stored} itself if it is unchanged.
     *
     * @param changes at least one, oldest first
     */
    @Nullable InternalRow merge(@Nullable InternalRow stored, List<InternalRow> changes)
        throws IOException;
  }
}
