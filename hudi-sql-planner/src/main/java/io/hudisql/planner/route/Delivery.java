package io.hudisql.planner.route;

import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.Block;
import io.hudisql.planner.stage.BlockShuffle;
import io.hudisql.planner.stage.Change;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.table.write.Destination;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Brings each staged change to the task that writes its destination. */
public final class Delivery<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A broadcast takes longer than it does to decode this many routes in each task. */
  private static final int FEW_ROUTES = 256;

  private final ChangeFormat format;
  private final @Nullable Routes ownRoutes;
  private final @Nullable Broadcast<Routes> sharedRoutes;
  private final Writer<T> writer;

  /** Writes one task's files. */
  public interface Writer<T> extends Serializable {
    /**
     * Writes each change to its destination.
     *
     * @param changes to be loaded first
     * @param destinations the task's own, by number
     */
    Iterator<T> write(SortedChanges changes, SortedMap<Integer, Destination> destinations)
        throws IOException;
  }

  public Delivery(SparkSession session, ChangeFormat format, Routes routes, Writer<T> writer) {
    this.format = format;
    this.writer = writer;
    // They grow with tasks times partitions, too much to decode again for each task.
    boolean few = routes.size() <= FEW_ROUTES;
    ownRoutes = few ? routes : null;
    sharedRoutes = few ? null : Sessions.context(session).broadcast(routes);
  }

  private Routes routes() {
    return sharedRoutes == null ? Objects.requireNonNull(ownRoutes) : sharedRoutes.value();
  }

  public List<T> run(JavaRDD<byte[]> staged) {
    Routes routes = routes();
    if (routes.destinations().isEmpty()) {
      return Collections.emptyList();
    }
    JavaRDD<Tuple2<Integer, byte[]>> held = NearBlocks.read(staged, routes.sources());
    if (!routes.shuffles()) {
      return Jobs.collect(Jobs.map(held, (task, near) -> write(near, Collections.emptyIterator())));
    }
    return Jobs.collect(
        held.zipPartitions(
            BlockShuffle.send(staged, routes.sources().size(), this::sender), this::write));
  }

  /** Sends the changes that their writers do not read here, each marked with its destination. */
  private BlockShuffle.Router sender() {
    Routes routes = routes();
    int task = TaskContext.getPartitionId();
    boolean[] readsHere = new boolean[routes.sources().size()];
    for (int home = 0; home < readsHere.length; home++) {
      readsHere[home] = routes.sources().get(home).contains(task);
    }
    ToIntFunction<Change> router = routes.router(task);
    Change change = format.newChange();
    return new BlockShuffle.Router() {
      private int destination;

      @Override
      public int taskOf(Block.Cursor record) {
        destination = router.applyAsInt(change.at(record));
        return destination == Routes.NOWHERE || readsHere[routes.home(destination)]
            ? BlockShuffle.STAYS
            : routes.home(destination);
      }

      @Override
      public void copy(Block.Cursor record, Block block) {
        change.copyTo(block, destination);
      }
    };
  }

  private Iterator<T> write(Iterator<Tuple2<Integer, byte[]>> near, Iterator<byte[]> received)
      throws IOException {
    Routes routes = routes();
    int task = TaskContext.getPartitionId();
    SortedMap<Integer, Destination> destinations = new TreeMap<>();
    for (int number = 0; number < routes.destinations().size(); number++) {
      if (routes.home(number) == task) {
        destinations.put(number, routes.destinations().get(number));
      }
    }
    Change change = format.newChange();
    SortedChanges.Arrivals arrivals =
        receiver -> {
          Map<Integer, ToIntFunction<Change>> routers = new HashMap<>();
          while (near.hasNext()) {
            Tuple2<Integer, byte[]> block = near.next();
            ToIntFunction<Change> router = routers.computeIfAbsent(block._1(), routes::router);
            for (Block.Cursor cursor =
                    new Block.Cursor(Collections.singleton(block._2()).iterator());
                cursor.next(); ) {
              int destination = router.applyAsInt(change.at(cursor));
              if (destination != Routes.NOWHERE && routes.home(destination) == task) {
                receiver.receive(cursor, destination);
              }
            }
          }
          for (Block.Cursor cursor = new Block.Cursor(received); cursor.next(); ) {
            receiver.receive(cursor, change.at(cursor).group());
          }
        };
    try (SortedChanges changes = new SortedChanges(format.newChange(), arrivals)) {
      return writer.write(changes, destinations);
    }
  }
}
