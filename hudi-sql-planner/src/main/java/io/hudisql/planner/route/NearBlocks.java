package io.hudisql.planner.route;

import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.stage.Producer;
import java.util.List;
import java.util.SortedSet;
import org.apache.spark.Partition;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.CoalescedRDD;
import org.apache.spark.rdd.CoalescedRDDPartition;
import scala.Tuple2;

/**
 * Has each writing task read some staged tasks in turn, with no shuffle. Several may read one. Each
 * block comes with the number of its staged task.
 */
final class NearBlocks extends CoalescedRDD<Tuple2<Integer, byte[]>> {
  private static final long serialVersionUID = 1L;

  /** Needed on the driver only. */
  private final transient List<SortedSet<Integer>> byWriter;

  private NearBlocks(JavaRDD<Tuple2<Integer, byte[]>> numbered, List<SortedSet<Integer>> byWriter) {
    super(numbered.rdd(), byWriter.size(), Scala.none(), numbered.classTag());
    this.byWriter = byWriter;
  }

  static JavaRDD<Tuple2<Integer, byte[]>> read(
      JavaRDD<byte[]> staged, List<SortedSet<Integer>> byWriter) {
    JavaRDD<Tuple2<Integer, byte[]>> numbered =
        Jobs.map(
            staged,
            (task, blocks) ->
                Producer.of(() -> blocks.hasNext() ? new Tuple2<>(task, blocks.next()) : null));
    return new NearBlocks(numbered, byWriter).toJavaRDD();
  }

  @Override
  public Partition[] getPartitions() {
    Partition[] writers = new Partition[byWriter.size()];
    for (int writer = 0; writer < writers.length; writer++) {
      int[] tasks = byWriter.get(writer).stream().mapToInt(Integer::intValue).toArray();
      writers[writer] = new CoalescedRDDPartition(writer, prev(), tasks, Scala.none());
    }
    return writers;
  }
}
