package io.hudisql.core.service;

import io.hudisql.core.storage.WholeFileFactory;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.storage.Requests;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.function.FunctionWrapper;
import org.apache.hudi.common.function.SerializableBiFunction;
import org.apache.hudi.common.function.SerializablePairFlatMapFunction;
import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ImmutablePair;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieTableMetadataWriter;
import org.apache.hudi.metadata.JavaHoodieBackedTableMetadataWriter;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Runs Hudi's services in this process: right for work that grows with files, not with rows. */
public final class DriverEngine implements HudiEngine {
  static final List<String> INDEXES_OF_FILES =
      Collections.unmodifiableList(
          Arrays.asList(IndexNames.FILES, IndexNames.COLUMN_STATS, IndexNames.PARTITION_STATS));

  private final Configuration conf;

  public DriverEngine(Configuration conf) {
    this.conf = conf;
  }

  /**
   * Whether keeping the table's indexes takes no reading of rows. Only Hudi's Spark writer knows
   * the metadata table of version 6: this one would add an index that Hudi 0.x cannot read.
   */
  public static boolean suits(TableDefinition table) {
    Set<String> indexes = HudiConfigs.wantedIndexes(table);
    return table.version() < 8 ? indexes.isEmpty() : INDEXES_OF_FILES.containsAll(indexes);
  }

  /** Made on demand, since most statements run no service. */
  HoodieJavaEngineContext context() {
    HadoopStorageConfiguration own = new HadoopStorageConfiguration(conf, true);
    WholeFileFactory.useIn(own);
    return new Context(own);
  }

  /** Hudi's own context would delete a clean's files one after another. */
  @SuppressWarnings("unchecked") // A method that it inherits is.
  private static final class Context extends HoodieJavaEngineContext {
    private static final int MOST_AT_ONCE = 16;

    Context(HadoopStorageConfiguration conf) {
      super(conf);
    }

    @Override
    public <I, K, V> Stream<ImmutablePair<K, V>> mapPartitionsToPairAndReduceByKey(
        Stream<I> data,
        SerializablePairFlatMapFunction<Iterator<I>, K, V> map,
        SerializableBiFunction<V, V, V> reduce,
        int parallelism) {
      List<I> items = data.collect(Collectors.toList());
      List<List<I>> shares = CollectionUtils.batches(items, items.size() / MOST_AT_ONCE + 1);
      Function<Iterator<I>, Stream<Pair<K, V>>> one =
          FunctionWrapper.throwingFlatMapToPairWrapper(map);
      return super.mapPartitionsToPairAndReduceByKey(
          Stream.empty(),
          none ->
              Requests.map(
                      shares, share -> one.apply(share.iterator()).collect(Collectors.toList()))
                  .stream()
                  .flatMap(List::stream),
          reduce,
          parallelism);
    }
  }

  @Override
  public EngineType type() {
    return EngineType.JAVA;
  }

  @Override
  public BaseHoodieWriteClient<?, ?, ?, ?> client(HoodieWriteConfig config) {
    return new HoodieJavaWriteClient<>(context(), config);
  }

  @Override
  public HoodieTableMetadataWriter<?, ?> metadataWriter(
      HoodieWriteConfig config, Option<String> instant) {
    HoodieJavaEngineContext context = context();
    // Opening writes an index's first file, which has the same name in every table, and Hudi tracks
    // the open files of a whole JVM by name alone.
    synchronized (DriverEngine.class) {
      return JavaHoodieBackedTableMetadataWriter.create(
          context.getStorageConf(),
          config,
          HoodieFailedWritesCleaningPolicy.LAZY,
          context,
          instant);
    }
  }
}
