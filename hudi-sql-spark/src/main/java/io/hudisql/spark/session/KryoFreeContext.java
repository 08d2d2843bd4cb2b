package io.hudisql.spark.session;

import io.hudisql.planner.session.Sessions;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.engine.ReaderContextFactory;
import org.apache.hudi.common.function.SerializableFunction;
import org.apache.hudi.common.function.SerializablePairFunction;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Hudi's Spark context, fit for a session without Kryo. Hudi hands a hash map's entries to tasks,
 * which Java serialization refuses.
 */
@SuppressWarnings("unchecked") // Hudi's class overrides a generic method unchecked.
final class KryoFreeContext extends HoodieSparkEngineContext {

  KryoFreeContext(SparkSession session) {
    super(Sessions.context(session), session.sqlContext());
  }

  @Override
  public void setJobStatus(String module, String activity) {
    JobPhases.enter(jsc().sc(), activity);
  }

  @Override
  public void clearJobStatus() {
    JobPhases.enter(jsc().sc(), "keeping indexes");
  }

  @Override
  public ReaderContextFactory<InternalRow> getEngineReaderContextFactory(
      HoodieTableMetaClient table) {
    StorageConfiguration<?> conf = table.getStorageConf();
    HoodieTableConfig config = table.getTableConfig();
    return () -> new RowContext(conf.getInline(), config);
  }

  @Override
  public <T> HoodieData<T> parallelize(List<T> data, int parallelism) {
    // For an expression index and a commit without files, Hudi asks for no tasks at all.
    return super.parallelize(serializable(data), Math.max(1, parallelism));
  }

  @Override
  public <I, O> List<O> map(List<I> data, SerializableFunction<I, O> function, int parallelism) {
    return super.map(serializable(data), function, parallelism);
  }

  @Override
  public <I, O> List<O> flatMap(
      List<I> data, SerializableFunction<I, Stream<O>> function, int parallelism) {
    return super.flatMap(serializable(data), function, parallelism);
  }

  @Override
  public <I, K, V> Map<K, V> mapToPair(
      List<I> data, SerializablePairFunction<I, K, V> function, Integer parallelism) {
    return super.mapToPair(serializable(data), function, parallelism);
  }

  @SuppressWarnings("unchecked") // An entry of a private class is only ever used as a Map.Entry.
  private static <T> List<T> serializable(List<T> items) {
    return items.stream()
        .map(
            item ->
                item instanceof Map.Entry && !(item instanceof Serializable)
                    ? (T) new AbstractMap.SimpleImmutableEntry<>((Map.Entry<?, ?>) item)
                    : item)
        .collect(Collectors.toList());
  }
}
