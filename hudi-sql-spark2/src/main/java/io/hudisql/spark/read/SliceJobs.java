package io.hudisql.spark.read;

import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.schema.TableSchema;
import io.hudisql.spark.session.Sessions;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Small jobs over whole slices that need no query plan. */
public final class SliceJobs {
  private SliceJobs() {}

  /** A test of a record key. */
  public interface KeyTest extends Serializable {
    boolean passes(String partition, String key);
  }

  public static long countRows(
      SparkSession session, Snapshot snapshot, TableSchema schema, List<Slice> slices) {
    SliceReader reader = withoutColumns(session, snapshot, schema, slices);
    return spread(session, slices).flatMap(slice -> reader.read(SlicePart.whole(slice))).count();
  }

  /** The slices whose logs delete a key that passes the test. */
  public static List<Slice> deletingAny(
      SparkSession session,
      Snapshot snapshot,
      TableSchema schema,
      List<Slice> slices,
      KeyTest test) {
    SliceReader reader = withoutColumns(session, snapshot, schema, slices);
    return spread(session, slices)
        .filter(
            slice -> {
              try (SliceLog log = reader.log(slice)) {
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

  private static SliceReader withoutColumns(
      SparkSession session, Snapshot snapshot, TableSchema schema, List<Slice> slices) {
    return new SliceReader(
        session, snapshot, schema, slices, new StructType(), Collections.emptyList());
  }

  private static JavaRDD<Slice> spread(SparkSession session, List<Slice> slices) {
    int tasks = Math.min(slices.size(), 2 * session.sparkContext().defaultParallelism());
    return Sessions.context(session).parallelize(slices, Math.max(1, tasks));
  }
}
