package io.hudisql.spark.ingest.debezium;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import scala.Tuple2;

/**
 * A change of key comes as a delete and a create at one place in the log, perhaps in two
 * partitions. The create may have placeholders, whose values are those of the deleted row. A batch
 * may have any number of them, so executors pair them.
 */
final class KeyChanges {
  /** The values of {@link EventColumns#MOVE}. */
  static final byte LEAVES = 1;

  static final byte ARRIVES = -1;

  private KeyChanges() {}

  /** The same for both halves. A restored database uses its addresses again, at later times. */
  static String idOf(InternalRow half, int width) {
    return half.getLong(EventColumns.ADDRESS.after(width)) / 2
        + " "
        + half.getLong(EventColumns.TIME.after(width));
  }

  /** A number that the other half's cancels out. */
  static long weight(byte move, LogPlace place) {
    return move * XXH64.hashLong(place.address / 2, place.time);
  }

  /** When the first half that lacks its partner was sent. */
  static OptionalLong firstUnpaired(JavaRDD<InternalRow> events, int width, int tasks) {
    int move = EventColumns.MOVE.after(width);
    int sent = EventColumns.SENT.after(width);
    long first =
        events
            .filter(event -> !event.isNullAt(move))
            .mapToPair(
                half ->
                    new Tuple2<>(
                        idOf(half, width), new long[] {half.getByte(move), half.getLong(sent)}))
            .reduceByKey(
                (one, other) ->
                    new long[] {one[0] == other[0] ? one[0] : 0, Math.max(one[1], other[1])},
                tasks)
            .map(halves -> halves._2()[0] == 0 ? Long.MAX_VALUE : halves._2()[1])
            .fold(Long.MAX_VALUE, Math::min);
    return first == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(first);
  }

  /**
   * Gives each {@link KeyState} what it awaits, and leaves out those that were handed over.
   *
   * @param count at least the number of changes of key
   */
  static JavaRDD<InternalRow> followed(
      JavaRDD<InternalRow> states, NetChanges net, long count, int tasks) {
    JavaPairRDD<String, InternalRow> handed = byHandover(states, net, tasks);
    // A row may change its key many times. Each round doubles how far back a handover sees.
    for (long seen = 1; seen < count && awaiting(handed.values(), net).count() > 0; seen *= 2) {
      handed = byHandover(completed(handed.values(), handed, net), net, tasks);
    }
    return completed(states.filter(row -> net.state(row).handed == null), handed, net);
  }

  /** It ends in a shuffle, so that no round computes an earlier one again. */
  private static JavaPairRDD<String, InternalRow> byHandover(
      JavaRDD<InternalRow> states, NetChanges net, int tasks) {
    return net.packed(states.filter(row -> net.state(row).handed != null))
        .keyBy(row -> net.state(row).handed)
        .partitionBy(new HashPartitioner(tasks));
  }

  private static JavaRDD<InternalRow> awaiting(JavaRDD<InternalRow> states, NetChanges net) {
    return states.filter(row -> net.state(row).awaited != null);
  }

  private static JavaRDD<InternalRow> completed(
      JavaRDD<InternalRow> states, JavaPairRDD<String, InternalRow> handed, NetChanges net) {
    JavaRDD<InternalRow> joined =
        net.packed(awaiting(states, net))
            .keyBy(row -> net.state(row).awaited)
            .cogroup(handed, new HashPartitioner(handed.getNumPartitions()))
            .values()
            .flatMap(
                sides -> {
                  Iterator<InternalRow> givers = sides._2().iterator();
                  KeyState giver = givers.hasNext() ? net.state(givers.next()) : null;
                  List<InternalRow> rows = new ArrayList<>(1);
                  sides._1().forEach(row -> rows.add(net.state(row).completeFrom(giver).toRow()));
                  return rows.iterator();
                });
    return states.filter(row -> net.state(row).awaited == null).union(joined);
  }
}
