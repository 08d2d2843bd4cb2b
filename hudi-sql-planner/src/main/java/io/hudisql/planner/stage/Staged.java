package io.hudisql.planner.stage;

import io.hudisql.planner.compat.Jobs;
import io.hudisql.table.storage.Interrupts;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The result of a query, computed once and kept on executors, with a summary of each task's share.
 * It is never computed again, since a second run might differ: if a part is lost, the attempt
 * fails.
 */
public final class Staged<S extends Serializable> implements AutoCloseable {
  private final JavaRDD<Part<S>> parts;
  private final List<S> summaries = new ArrayList<>();
  private final long[] attempts;

  /** Packs one task's rows and sums them up. */
  public interface Packer<S> {
    void add(UnsafeRow row, Block block);

    S summary();
  }

  /** Makes a task's packer. */
  public interface Packers<S> extends Serializable {
    Packer<S> create(int tasks);
  }

  /** Makes a task's rows along with their packer, where the two work together. */
  public interface Tasks<T, S> extends Serializable {
    Tuple2<Iterator<InternalRow>, Packer<S>> start(Iterator<T> input, int tasks) throws IOException;
  }

  public Staged(JavaRDD<InternalRow> rows, Packers<S> packers) {
    this(rows, (input, tasks) -> new Tuple2<>(input, packers.create(tasks)), true);
  }

  /** For work without a shuffle. No task of it runs again once it has succeeded. */
  public <T> Staged(JavaRDD<T> work, Tasks<T, S> each) {
    this(work, each, false);
  }

  /**
   * @param cutsLineage then Spark ends the job by computing the parts that are lost by then
   */
  private <T> Staged(JavaRDD<T> work, Tasks<T, S> each, boolean cutsLineage) {
    int tasks = work.getNumPartitions();
    parts =
        Jobs.map(
            work,
            (task, input) -> {
              Tuple2<Iterator<InternalRow>, Packer<S>> started = each.start(input, tasks);
              return pack(started._1(), started._2());
            });
    if (cutsLineage) {
      parts.rdd().localCheckpoint();
    } else {
      parts.persist(StorageLevel.MEMORY_AND_DISK());
    }
    attempts = new long[tasks];
    boolean staged = false;
    try {
      for (Part<S> last : Jobs.collect(Jobs.map(parts, (task, all) -> last(all)))) {
        attempts[summaries.size()] = last.attempt;
        if (last.summary == null) {
          throw new RowFaults.Met();
        }
        summaries.add(last.summary);
      }
      staged = true;
    } finally {
      if (!staged) {
        close();
      }
    }
  }

  private static <S> Iterator<Part<S>> pack(Iterator<InternalRow> rows, Packer<S> packer) {
    long attempt = TaskContext.get().taskAttemptId();
    Block block = new Block();
    return new Producer<Part<S>>() {
      private boolean summarized;

      @Override
      protected @Nullable Part<S> produce() {
        try {
          while (!summarized && !block.isFull() && rows.hasNext()) {
            packer.add((UnsafeRow) rows.next(), block);
          }
        } catch (Exception failure) {
          if (!RowFaults.isExpected(failure)) {
            throw failure;
          }
          // The task ends without its summary.
          summarized = true;
          return new Part<>(attempt, block.take(), null);
        }
        if (block.size() > 0) {
          return new Part<>(attempt, block.take(), null);
        }
        Part<S> last = summarized ? null : new Part<>(attempt, new byte[0], packer.summary());
        summarized = true;
        return last;
      }
    };
  }

  private static <S> Iterator<Part<S>> last(Iterator<Part<S>> parts) {
    Part<S> last = parts.next();
    while (parts.hasNext()) {
      last = parts.next();
    }
    return Collections.singleton(last).iterator();
  }

  /** One for each task, in order. */
  public List<S> summaries() {
    return summaries;
  }

  public JavaRDD<byte[]> blocks() {
    long[] expected = attempts;
    // A speculative task may have stored a copy too, with the rows in another order.
    return Jobs.map(
        new Rereading<>(parts).toJavaRDD(),
        (task, stored) ->
            Producer.of(
                () -> {
                  Part<S> part = stored.hasNext() ? stored.next() : null;
                  if (part != null && part.attempt != expected[task]) {
                    throw new Lost();
                  }
                  return part == null ? null : part.block;
                }));
  }

  /** Whether a job failed because staged rows are gone, so that a new attempt may succeed. */
  public static boolean wasLost(Throwable failure) {
    return ExceptionUtils.indexOfType(failure, Lost.class) >= 0;
  }

  @Override
  public void close() {
    Interrupts.despite(() -> parts.context().unpersistRDD(parts.id(), false));
  }

  private static final class Part<S> implements Serializable {
    private static final long serialVersionUID = 1L;

    final long attempt;
    final byte[] block;
    final @Nullable S summary;

    Part(long attempt, byte[] block, @Nullable S summary) {
      this.attempt = attempt;
      this.block = block;
      this.summary = summary;
    }
  }

  /** Thrown by a task that does not find the very rows that were staged. */
  static final class Lost extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Lost() {
      super("The executor that held some of the statement's rows is gone");
    }
  }
}
