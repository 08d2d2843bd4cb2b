package io.hudisql.planner.route;

import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.Block;
import io.hudisql.planner.stage.BlockShuffle;
import io.hudisql.planner.stage.Change;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.table.write.Destination;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** Brings each staged change to the task that writes its destination, and sorts it there. */
public final class Delivery<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final ChangeFormat format;
  private final Broadcast<Routes> sharedRoutes;
  private final Writer<T> writer;

  /** Writes one task's files. */
  public interface Writer<T> extends Serializable {
    /**
     * Writes each change to its destination.
     *
     * @param changes at the first change
     * @param destinations the task's own, by number
     */
    Iterator<T> write(SortedChanges changes, SortedMap<Integer, Destination> destinations)
        throws IOException;
  }

  public Delivery(SparkSession session, ChangeFormat format, Routes routes, Writer<T> writer) {
    this.format = format;
    this.writer = writer;
    // They grow with tasks times partitions, too much to decode again for each task.
    sharedRoutes = Sessions.context(session).broadcast(routes);
  }

  public List<T> run(JavaSparkContext spark, JavaRDD<byte[]> staged) {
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

  private Iterator<T> write(Iterator<byte[]> own, Iterator<byte[]> received) throws IOException {
    Routes routes = sharedRoutes.value();
    int task = TaskContext.getPartitionId();
    try (SortedChanges changes = new SortedChanges(format.newChange())) {
      ToIntFunction<Change> router = routes.router(task);
      Change change = format.newChange();
      for (Block.Cursor cursor = new Block.Cursor(own); cursor.next(); ) {
        int destination = router.applyAsInt(change.at(cursor));
        if (destination != Routes.NOWHERE && routes.home(destination) == task) {
          changes.add(cursor, destination);
        }
      }
      for (Block.Cursor cursor = new Block.Cursor(received); cursor.next(); ) {
        changes.add(cursor, change.at(cursor).group());
      }
      changes.advance();
      SortedMap<Integer, Destination> destinations = new TreeMap<>();
      for (int number = 0; number < routes.destinations().size(); number++) {
        if (routes.home(number) == task) {
          destinations.put(number, routes.destinations().get(number));
        }
      }
      return writer.write(changes, destinations);
    }
  }
}
