package io.hudisql.planner.stage;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.unsafe.Platform;
import scala.Tuple2;

/** Moves records between tasks a block at a time, which costs far less than a row at a time. */
public final class BlockShuffle {
  /** The task of a record that is not sent. */
  public static final int STAYS = -1;

  private static final long MOST_BYTES_BUFFERED = 32 << 20;

  private BlockShuffle() {}

  /** Routes the records of one task, in their order. */
  public interface Router {
    int taskOf(Block.Cursor record);

    /** Copies the record that {@link #taskOf} has just seen. */
    default void copy(Block.Cursor record, Block block) {
      long offset = block.add(record.length());
      Platform.copyMemory(record.base(), record.offset(), block.bytes(), offset, record.length());
    }
  }

  /** Makes a task's router. */
  public interface Routers extends Serializable {
    Router create();
  }

  public static JavaRDD<byte[]> send(JavaRDD<byte[]> blocks, int tasks, Routers routers) {
    return blocks
        .mapPartitionsToPair(input -> pack(new Block.Cursor(input), tasks, routers.create()))
        .partitionBy(new HashPartitioner(tasks))
        .values();
  }

  private static Iterator<Tuple2<Integer, byte[]>> pack(
      Block.Cursor cursor, int tasks, Router router) {
    Map<Integer, Block> outgoing = new HashMap<>();
    Deque<Tuple2<Integer, byte[]>> ready = new ArrayDeque<>();
    return Producer.of(
        () -> {
          while (ready.isEmpty() && cursor.next()) {
            int task = router.taskOf(cursor);
            if (task != STAYS) {
              Block block = outgoing.computeIfAbsent(task, unused -> new Block());
              router.copy(cursor, block);
              if (block.isFull() || block.size() > MOST_BYTES_BUFFERED / tasks) {
                ready.add(new Tuple2<>(task, block.take()));
              }
            }
          }
          if (ready.isEmpty()) {
            outgoing.forEach((task, block) -> ready.add(new Tuple2<>(task, block.take())));
            outgoing.clear();
          }
          return ready.poll();
        });
  }
}
