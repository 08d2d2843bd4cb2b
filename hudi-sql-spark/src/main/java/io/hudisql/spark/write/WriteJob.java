package io.hudisql.spark.write;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.write.TaskFiles;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.session.SharedConf;
import io.hudisql.spark.stage.Block;
import io.hudisql.spark.stage.BlockShuffle;
import io.hudisql.spark.stage.Change;
import io.hudisql.spark.stage.ChangeFormat;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** The Spark job that writes a commit's files. */
final class WriteJob implements Serializable {
  private static final long serialVersionUID = 1L;

  private final WriteContext context;
  private final ChangeFormat format;
  private final Broadcast<Routes> sharedRoutes;
  private final SliceReader storedRows;
  private final Broadcast<SharedConf> conf;

  WriteJob(
      SparkSession session,
      Snapshot snapshot,
      WriteContext context,
      ChangeFormat format,
      Routes routes) {
    this.context = context;
    this.format = format;
    // They grow with tasks times partitions, too much to decode again for each task.
    sharedRoutes = Sessions.context(session).broadcast(routes);
    storedRows =
        new SliceReader(
            snapshot,
            format.schema(),
            GroupWriter.storedColumns(format.schema()),
            Collections.emptyList());
    conf = SharedConf.broadcast(session, snapshot.handle().conf());
  }

  List<WrittenFile> run(JavaSparkContext spark, JavaRDD<byte[]> staged) {
    Routes routes = sharedRoutes.value();
    if (routes.destinations().isEmpty()) {
      return Collections.emptyList();
    }
    int writersOnly = routes.tasks() - staged.getNumPartitions();
    JavaRDD<byte[]> held =
        writersOnly == 0
            ? staged
            : staged.union(spark.parallelize(Collections.emptyList(), writersOnly));
    if (!routes.shuffles()) {
      return held.mapPartitions(own -> write(own, Collections.emptyIterator())).collect();
    }
    return held.zipPartitions(BlockShuffle.send(staged, routes.tasks(), this::sender), this::write)
        .collect();
  }

  /** Sends the changes that other tasks write, each marked with its destination. */
  private BlockShuffle.Router sender() {
    Routes routes = sharedRoutes.value();
    int task = TaskContext.getPartitionId();
    ToIntFunction<Change> router = routes.router(task);
    Change change = format.newChange();
    return new BlockShuffle.Router() {
      private int destination;

      @Override
      public int taskOf(Block.Cursor record) {
        destination = router.applyAsInt(change.at(record));
        return destination == Routes.NOWHERE || routes.home(destination) == task
            ? BlockShuffle.STAYS
            : routes.home(destination);
      }

      @Override
      public void copy(Block.Cursor record, Block block) {
        change.copyTo(block, destination);
      }
    };
  }

  static TaskFiles taskFiles(WriteContext context, Configuration conf) {
    TaskContext task = TaskContext.get();
    return new TaskFiles(
        context, conf, task.partitionId() + "-" + task.stageId() + "-" + task.taskAttemptId());
  }

  private Iterator<WrittenFile> write(Iterator<byte[]> own, Iterator<byte[]> received)
      throws IOException {
    Routes routes = sharedRoutes.value();
    TaskContext task = TaskContext.get();

    try (SortedChanges changes = new SortedChanges(format.newChange());
        TaskFiles files = taskFiles(context, conf.value().get())) {
      ToIntFunction<Change> router = routes.router(task.partitionId());
      Change change = format.newChange();
      for (Block.Cursor cursor = new Block.Cursor(own); cursor.next(); ) {
        int destination = router.applyAsInt(change.at(cursor));
        if (destination != Routes.NOWHERE && routes.home(destination) == task.partitionId()) {
          changes.add(cursor, destination);
        }
      }
      for (Block.Cursor cursor = new Block.Cursor(received); cursor.next(); ) {
        changes.add(cursor, change.at(cursor).group());
      }
      changes.advance();
      GroupWriter writer = new GroupWriter(files, format, changes, storedRows, conf.value().get());
      for (int number = 0; number < routes.destinations().size(); number++) {
        if (routes.home(number) == task.partitionId()) {
          task.killTaskIfInterrupted();
          writer.write(number, routes.destinations().get(number));
        }
      }
      return files.finish().iterator();
    }
  }
}
