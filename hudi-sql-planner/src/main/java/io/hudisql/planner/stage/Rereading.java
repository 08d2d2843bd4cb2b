package io.hudisql.planner.stage;

import io.hudisql.planner.compat.Scala;
import java.io.InputStream;
import java.util.Optional;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.InterruptibleIterator;
import org.apache.spark.Partition;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.BlockData;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.BlockResult;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Reads a stored RDD, and streams the parts that went to disk. Spark would first try to bring each
 * back whole, and hold the memory that it took for that while the task's sorter asks for some in
 * vain.
 */
final class Rereading<T> extends RDD<T> {
  private static final long serialVersionUID = 1L;

  private final RDD<T> stored;

  Rereading(JavaRDD<T> stored) {
    super(stored.rdd(), stored.classTag());
    this.stored = stored.rdd();
  }

  @Override
  public Partition[] getPartitions() {
    return stored.partitions();
  }

  @Override
  public scala.collection.Iterator<T> compute(Partition part, TaskContext task) {
    BlockManager blocks = SparkEnv.get().blockManager();
    BlockId id = new RDDBlockId(stored.id(), part.index());
    Optional<BlockData> onDisk =
        Scala.optional(blocks.getStatus(id))
            .filter(status -> status.memSize() == 0 && status.diskSize() > 0)
            .flatMap(status -> Scala.optional(blocks.getLocalBytes(id)));
    if (!onDisk.isPresent()) {
      BlockResult held =
          Scala.optional(blocks.get(id, elementClassTag())).orElseThrow(Staged.Lost::new);
      @SuppressWarnings("unchecked")
      scala.collection.Iterator<T> parts = (scala.collection.Iterator<T>) held.data();
      return new InterruptibleIterator<>(task, parts);
    }
    InputStream in = onDisk.get().toInputStream();
    task.addTaskCompletionListener((TaskCompletionListener) ended -> IOUtils.closeStream(in));
    return new InterruptibleIterator<>(
        task, SparkEnv.get().serializerManager().dataDeserializeStream(id, in, elementClassTag()));
  }
}
