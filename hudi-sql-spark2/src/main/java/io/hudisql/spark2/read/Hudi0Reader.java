package io.hudisql.spark2.read;

import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** Answers the planner from the files. Hudi 0.11 keeps no column statistics by default. */
public final class Hudi0Reader implements TableReader {

  @Override
  public long countRows(
      SparkSession session, TableSnapshot snapshot, TableSchema schema, List<Slice> slices) {
    Hudi0SliceReader reader = withoutColumns(session, snapshot, schema, slices);
    return spread(session, slices).flatMap(slice -> reader.read(SlicePart.whole(slice))).count();
  }

  @Override
  public List<Slice> deletingAny(
      SparkSession session,
      TableSnapshot snapshot,
      TableSchema schema,
      List<Slice> slices,
      KeyTest test) {
    Hudi0SliceReader reader = withoutColumns(session, snapshot, schema, slices);
    return spread(session, slices)
        .filter(
            slice -> {
              try (Hudi0SliceLog log = reader.log(slice)) {
                for (String key : log.keys()) {
                  if (test.passes(slice.partition(), key) && log.alone(key) == null) {
                    return true;
                  }
                }
                return false;
              }
            })
        .collect();
  }

  private static Hudi0SliceReader withoutColumns(
      SparkSession session, TableSnapshot snapshot, TableSchema schema, List<Slice> slices) {
    return new Hudi0SliceReader(
        session,
        Hudi0Snapshot.from(snapshot),
        schema,
        slices,
        new StructType(),
        Collections.emptyList());
  }

  private static JavaRDD<Slice> spread(SparkSession session, List<Slice> slices) {
    int tasks = Math.min(slices.size(), 2 * session.sparkContext().defaultParallelism());
    return Sessions.context(session).parallelize(slices, Math.max(1, tasks));
  }

  @Override
  public Optional<HudiRelation> tableOf(LogicalPlan node) {
    return HudiRelation.of(node);
  }

  @Override
  public List<String> columnsReadWhole(TableSchema schema) {
    return Hudi0SliceReader.columnsReadWhole(schema);
  }

  @Override
  public Merger merger(TableSchema schema) {
    return new Hudi0Merger(schema);
  }
}
