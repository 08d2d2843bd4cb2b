package io.hudisql.spark.session;

import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.storage.WholeFileFactory;
import io.hudisql.planner.session.Sessions;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieTableMetadataWriter;
import org.apache.hudi.metadata.SparkHoodieBackedTableMetadataWriter;
import org.apache.hudi.metadata.SparkHoodieBackedTableMetadataWriterTableVersionSix;
import org.apache.spark.sql.SparkSession;

/** Runs Hudi's services as Spark jobs, for the indexes that take reading rows to keep. */
public final class ExecutorEngine implements HudiEngine {
  private final HoodieSparkEngineContext context;

  public ExecutorEngine(SparkSession session) {
    context = new KryoFreeContext(session);
    Sessions.hadoopConf(session)
        .forEach(entry -> context.getStorageConf().set(entry.getKey(), entry.getValue()));
    WholeFileFactory.useIn(context.getStorageConf());
  }

  public HoodieSparkEngineContext context() {
    return context;
  }

  @Override
  public EngineType type() {
    return EngineType.SPARK;
  }

  @Override
  public BaseHoodieWriteClient<?, ?, ?, ?> client(HoodieWriteConfig config) {
    return new SparkRDDWriteClient<>(context, config);
  }

  @Override
  public HoodieTableMetadataWriter<?, ?> metadataWriter(
      HoodieWriteConfig config, Option<String> instant) {
    return config.getWriteVersion().versionCode() < 8
        ? SparkHoodieBackedTableMetadataWriterTableVersionSix.create(
            context.getStorageConf(),
            config,
            HoodieFailedWritesCleaningPolicy.LAZY,
            context,
            instant)
        : SparkHoodieBackedTableMetadataWriter.create(
            context.getStorageConf(),
            config,
            HoodieFailedWritesCleaningPolicy.LAZY,
            context,
            instant);
  }
}
