package io.hudisql.spark.difference;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.scan.ScanTasks;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.read.SliceReader;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.util.collection.FlatteningIterator;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.reflect.ClassTag;

/** Compares the versions of file groups, each group within one task, so that no row is shuffled. */
final class Comparisons {
  private final List<Comparison> all = new ArrayList<>();

  /** Gives what differs. */
  interface Method extends Serializable {
    Iterator<InternalRow> rows(SliceRows earlier, SliceRows later) throws IOException;

    /** What is worth fetching while the groups before are compared. */
    default ReadAhead.Use needs() {
      return ReadAhead.Use.VALUES;
    }
  }

  void add(GroupPair pair, SliceReader ofEarlier, SliceReader ofLater, Method method) {
    all.add(new Comparison(pair, ofEarlier, ofLater, method));
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  long bytes() {
    return all.stream().mapToLong(Comparison::bytes).sum();
  }

  JavaRDD<InternalRow> rows(SparkSession session, Snapshot table) {
    // Small groups beside a large one are not worth another task.
    long taskBytes =
        Math.max(
            2 * ScanTasks.taskBytes(session, bytes() / 2),
            all.stream().mapToLong(Comparison::bytes).max().orElse(0) * 5 / 4);
    // As bytes, since a session's Kryo would serialize the elements of a collection.
    List<byte[]> tasks =
        ScanTasks.pack(all, Comparison::bytes, taskBytes).stream()
            .map(Comparisons::packed)
            .collect(Collectors.toList());
    Broadcast<SharedConf> conf = SharedConf.broadcast(session, table.handle().conf());
    return Jobs.map(
        Sessions.context(session).parallelize(tasks, Math.max(1, tasks.size())),
        (task, own) ->
            own.hasNext()
                ? run(unpacked(own.next()), conf.value().get())
                : Collections.emptyIterator());
  }

  private static byte[] packed(List<Comparison> task) {
    return SerializationUtils.serialize(new ArrayList<>(task));
  }

  /** Unlike a plain stream, Spark's serializer finds the classes of a job's own jars. */
  private static List<Comparison> unpacked(byte[] task) {
    return SparkEnv.get()
        .closureSerializer()
        .newInstance()
        .deserialize(ByteBuffer.wrap(task), ClassTag.apply(List.class));
  }

  private static Iterator<InternalRow> run(List<Comparison> task, Configuration conf)
      throws IOException {
    ReadAhead line = task.get(0).ofLater.lineUp(Collections.emptyList(), conf);
    for (Comparison comparison : task) {
      comparison.pair.slices().forEach(slice -> line.add(slice, comparison.method.needs()));
    }
    return new FlatteningIterator<>(
        new MappingIterator<>(task.iterator(), comparison -> comparison.rows(line, conf)));
  }

  private static final class Comparison implements Serializable {
    private static final long serialVersionUID = 1L;

    final GroupPair pair;
    final SliceReader ofEarlier;
    final SliceReader ofLater;
    final Method method;

    Comparison(GroupPair pair, SliceReader ofEarlier, SliceReader ofLater, Method method) {
      this.pair = pair;
      this.ofEarlier = ofEarlier;
      this.ofLater = ofLater;
      this.method = method;
    }

    long bytes() {
      return pair.bytes();
    }

    Iterator<InternalRow> rows(ReadAhead line, Configuration conf) {
      try {
        return method.rows(
            new SliceRows(ofEarlier, pair.earlier == null ? null : line.next(), conf),
            new SliceRows(ofLater, pair.later == null ? null : line.next(), conf));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
