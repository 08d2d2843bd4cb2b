package io.hudisql.spark2.write;

import io.hudisql.planner.session.Sessions;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.function.SerializableBiFunction;
import org.apache.hudi.common.function.SerializableConsumer;
import org.apache.hudi.common.function.SerializableFunction;
import org.apache.hudi.common.function.SerializablePairFlatMapFunction;
import org.apache.hudi.common.function.SerializablePairFunction;
import org.apache.hudi.common.util.collection.ImmutablePair;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.spark.sql.SparkSession;

/**
 * Hudi's Spark context, fit for a session without Kryo. Hudi hands Hadoop's paths to tasks, which
 * Java serialization refuses, so its work on lists of files runs on the driver's threads.
 */
public final class Hudi0Context extends HoodieSparkEngineContext {
  private final HoodieLocalEngineContext driver;

  public Hudi0Context(SparkSession session, Configuration conf) {
    super(Sessions.context(session));
    conf.forEach(entry -> getHadoopConf().get().set(entry.getKey(), entry.getValue()));
    driver = new HoodieLocalEngineContext(conf);
  }

  @Override
  public <I, O> List<O> map(List<I> data, SerializableFunction<I, O> function, int parallelism) {
    return driver.map(data, function, parallelism);
  }

  @Override
  public <I, O> List<O> flatMap(
      List<I> data, SerializableFunction<I, Stream<O>> function, int parallelism) {
    return driver.flatMap(data, function, parallelism);
  }

  @Override
  public <I> void foreach(List<I> data, SerializableConsumer<I> action, int parallelism) {
    driver.foreach(data, action, parallelism);
  }

  @Override
  public <I, K, V> Map<K, V> mapToPair(
      List<I> data, SerializablePairFunction<I, K, V> function, Integer parallelism) {
    return driver.mapToPair(data, function, parallelism);
  }

  @Override
  public <I, K, V> List<V> mapToPairAndReduceByKey(
      List<I> data,
      SerializablePairFunction<I, K, V> function,
      SerializableBiFunction<V, V, V> reduce,
      int parallelism) {
    return driver.mapToPairAndReduceByKey(data, function, reduce, parallelism);
  }

  @Override
  public <I, K, V> Stream<ImmutablePair<K, V>> mapPartitionsToPairAndReduceByKey(
      Stream<I> data,
      SerializablePairFlatMapFunction<Iterator<I>, K, V> function,
      SerializableBiFunction<V, V, V> reduce,
      int parallelism) {
    return driver.mapPartitionsToPairAndReduceByKey(data, function, reduce, parallelism);
  }

  @Override
  public <I, K, V> List<V> reduceByKey(
      List<Pair<K, V>> data, SerializableBiFunction<V, V, V> reduce, int parallelism) {
    return driver.reduceByKey(data, reduce, parallelism);
  }

  /** Hudi would put the thread into a job group of its own, where the user's cancel misses it. */
  @Override
  public void setJobStatus(String module, String activity) {}
}
