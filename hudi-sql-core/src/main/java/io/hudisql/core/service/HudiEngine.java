package io.hudisql.core.service;

import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieTableMetadataWriter;

/** Where Hudi's services do their work. */
public interface HudiEngine {
  EngineType type();

  BaseHoodieWriteClient<?, ?, ?, ?> client(HoodieWriteConfig config);

  /** Opening it builds the indexes that {@code config} enables and the table lacks. */
  HoodieTableMetadataWriter<?, ?> metadataWriter(HoodieWriteConfig config, Option<String> instant);
}
