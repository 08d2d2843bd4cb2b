package io.hudisql.planner.stage;

import io.hudisql.planner.compat.Jobs;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import scala.Tuple2;

/** The numbers that occur more than once among staged records. */
public final class Repeats implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_EXAMPLES = 100;
  private static final long NUMBERS_PER_TASK = 4_000_000;
  private static final int NUMBERS_BUFFERED = 1 << 21;

  private static final int BITS_PER_NUMBER = 16;

  private final Set<Long> examples = new HashSet<>();
  private long surplus;

  /** Gives the number of the record under a cursor, if it has one. */
  public interface Reader extends Serializable {
    void read(Block.Cursor record, LongConsumer number);
  }

  /** Looks on the driver if the tasks have kept their numbers, and otherwise in a job. */
  public static Repeats find(List<Numbers> kept, Supplier<JavaRDD<byte[]>> blocks, Reader reader) {
    if (Runs.areApart(kept.stream().map(task -> task.runs).collect(Collectors.toList()))) {
      return new Repeats();
    }
    Optional<long[]> few = Numbers.sorted(kept);
    if (few.isPresent()) {
      return among(few.get());
    }
    JavaRDD<byte[]> records = blocks.get();
    int tasks =
        (int)
            Math.max(
                records.context().defaultParallelism(), Numbers.count(kept) / NUMBERS_PER_TASK + 1);
    Repeats all = new Repeats();
    JavaRDD<Tuple2<Integer, long[]>> scattered =
        JavaPairRDD.fromJavaRDD(
                Jobs.map(records, (task, input) -> scatter(new Block.Cursor(input), reader, tasks)))
            .partitionBy(new HashPartitioner(tasks))
            .rdd()
            .toJavaRDD();
    Jobs.collect(
            Jobs.map(scattered, (task, input) -> Collections.singleton(gather(input)).iterator()))
        .forEach(
            part -> {
              all.surplus += part.surplus;
              all.examples.addAll(part.examples);
            });
    return all;
  }

  private static Iterator<Tuple2<Integer, long[]>> scatter(
      Block.Cursor cursor, Reader reader, int tasks) {
    int capacity = Math.max(64, Math.min(1 << 15, NUMBERS_BUFFERED / tasks));
    long[][] buffers = new long[tasks][capacity];
    int[] sizes = new int[tasks];
    Deque<Tuple2<Integer, long[]>> ready = new ArrayDeque<>();
    IntConsumer flush =
        task -> {
          if (sizes[task] > 0) {
            ready.add(new Tuple2<>(task, Arrays.copyOf(buffers[task], sizes[task])));
            sizes[task] = 0;
          }
        };
    LongConsumer add =
        number -> {
          int task = Math.floorMod(Murmur3_x86_32.hashLong(number, 0), tasks);
          buffers[task][sizes[task]++] = number;
          if (sizes[task] == capacity) {
            flush.accept(task);
          }
        };
    return Producer.of(
        () -> {
          while (ready.isEmpty() && cursor.next()) {
            reader.read(cursor, add);
          }
          if (ready.isEmpty()) {
            IntStream.range(0, tasks).forEach(flush);
          }
          return ready.poll();
        });
  }

  private static Repeats gather(Iterator<Tuple2<Integer, long[]>> input) {
    List<long[]> arrays = new ArrayList<>();
    input.forEachRemaining(pair -> arrays.add(pair._2()));
    long count = arrays.stream().mapToLong(array -> array.length).sum();
    // Few numbers share their bit with another, and only those need sorting.
    int words =
        (int) Math.min(1 << 24, Long.highestOneBit(count * BITS_PER_NUMBER / Long.SIZE + 1));
    long[] once = new long[words];
    long[] twice = new long[words];
    for (long[] array : arrays) {
      for (long number : array) {
        int bit = Murmur3_x86_32.hashLong(number, 1);
        int word = (bit >>> 6) & (words - 1);
        twice[word] |= once[word] & (1L << bit);
        once[word] |= 1L << bit;
      }
    }
    LongStream.Builder suspects = LongStream.builder();
    for (long[] array : arrays) {
      for (long number : array) {
        int bit = Murmur3_x86_32.hashLong(number, 1);
        if ((twice[(bit >>> 6) & (words - 1)] & (1L << bit)) != 0) {
          suspects.add(number);
        }
      }
    }
    return among(suspects.build().sorted().toArray());
  }

  private static Repeats among(long[] sorted) {
    Repeats repeats = new Repeats();
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] == sorted[i - 1]) {
        repeats.surplus++;
        if (repeats.examples.size() < MOST_EXAMPLES) {
          repeats.examples.add(sorted[i]);
        }
      }
    }
    return repeats;
  }

  /** How many records there are beyond the first for each number. */
  public long surplus() {
    return surplus;
  }

  public Set<Long> examples() {
    return examples;
  }
}
