package io.hudisql.spark.history;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.session.ObjectSizes;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.InstantRange;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import scala.Function1;

/** The records of a metadata table. A task merges each of its file groups. */
final class MetadataRecords implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final HoodieSchema RECORD =
      HoodieSchema.fromAvroSchema(HoodieMetadataRecord.getClassSchema());
  private static final StructType COLUMNS =
      HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(RECORD);

  private final String location;
  private final String latest;
  private final Set<String> committed;
  private final List<FileSlice> slices = new ArrayList<>();
  private final Broadcast<SharedConf> conf;

  MetadataRecords(SparkSession session, Snapshot snapshot) {
    HoodieTableMetaClient metadata = snapshot.openMetadata();
    location = metadata.getBasePath().toString();
    latest =
        Commits.completed(metadata).lastInstant().map(HoodieInstant::requestedTime).orElse("0");
    committed = HoodieTableMetadataUtil.getValidInstantTimestamps(snapshot.metaClient(), metadata);
    conf = SharedConf.broadcast(session, snapshot.handle().conf());
    try (HoodieTableFileSystemView view =
        HoodieTableMetadataUtil.getFileSystemViewForMetadataTable(metadata)) {
      for (String partition : snapshot.metaClient().getTableConfig().getMetadataPartitions()) {
        slices.addAll(
            HoodieTableMetadataUtil.getPartitionLatestMergedFileSlices(metadata, view, partition));
      }
    }
  }

  LogicalPlan plan(SparkSession session) {
    List<Integer> numbers = IntStream.range(0, slices.size()).boxed().collect(Collectors.toList());
    return Constructors.LINE.ofRows(
        session,
        Exprs.attributes(COLUMNS),
        Sessions.context(session)
            .parallelize(numbers, Math.max(1, numbers.size()))
            .flatMap(number -> rowsOf(slices.get(number))),
        Sessions.conf(session).defaultSizeInBytes());
  }

  private Iterator<InternalRow> rowsOf(FileSlice slice) throws IOException {
    ObjectSizes.measureWithoutAgents();
    HoodieStorage storage = Storage.open(location, new Configuration(conf.value().get()));
    HoodieTableMetaClient table =
        HoodieTableMetaClient.builder().setStorage(storage).setBasePath(location).build();
    InstantRange range =
        InstantRange.builder()
            .rangeType(InstantRange.RangeType.EXACT_MATCH)
            .explicitInstants(committed)
            .build();
    ClosableIterator<IndexedRecord> records =
        SparkAdapter.LINE.records(
            new HoodieAvroReaderContext(
                storage.getConf(), table.getTableConfig(), Option.of(range), Option.empty()),
            table,
            latest,
            slice,
            RECORD,
            ConfigUtils.buildFileGroupReaderProperties(
                HoodieMetadataConfig.newBuilder().build(), false));
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> records.close());
    Function1<GenericRecord, scala.Option<InternalRow>> toRow =
        AvroConversionUtils.createAvroToInternalRowConverter(RECORD, COLUMNS);
    return new MappingIterator<>(records, record -> toRow.apply((GenericRecord) record).get());
  }
}
