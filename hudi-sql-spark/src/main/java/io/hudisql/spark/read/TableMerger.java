package io.hudisql.spark.read;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.session.RowContext;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.Arrays;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.config.HoodieReaderConfig;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordPayload;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.BufferedRecordMerger;
import org.apache.hudi.common.table.read.BufferedRecordMergerFactory;
import org.apache.hudi.common.table.read.BufferedRecords;
import org.apache.hudi.common.table.read.DeleteContext;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.OrderingValues;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Merges versions of a row through Hudi's own merger classes, for a table whose payload, merger,
 * partial-update mode or delete marker makes that more than a choice of the newer one. One instance
 * serves one thread.
 */
public final class TableMerger {
  private final StructType columns;
  private final HoodieSchema schema;
  private final TypedProperties properties;
  private final RecordContext<InternalRow> records;
  private final BufferedRecordMerger<InternalRow> merger;
  private final DeleteContext deletes;
  private final String[] orderingFields;
  private final Option<String> payloadClass;

  public TableMerger(TableSchema tableSchema) {
    TableDefinition table = TableDefinition.from(tableSchema.definition());
    columns = columns(tableSchema);
    schema =
        HoodieSchemaUtils.addMetadataFields(
            HoodieSchemaUtils.removeFields(table.schema(), table.hiddenPartitions().keySet()));
    TypedProperties given = new TypedProperties();
    table.settings().asMap().forEach(given::setProperty);
    given.setProperty(TableProperties.ORDERING_FIELDS, String.join(",", table.orderingFields()));
    properties = ConfigUtils.getMergeProps(given, table.config());
    HoodieReaderContext<InternalRow> context =
        new RowContext(new HadoopStorageConfiguration(false), table.config());
    try {
      context.initRecordMerger(properties);
    } catch (IllegalArgumentException | HoodieException missing) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE
          .with(
              table.name(),
              "the merge strategy " + table.config().getRecordMergeStrategyId(),
              "load. Put its merger on the classpath, and name it in "
                  + HoodieReaderConfig.RECORD_MERGE_IMPL_CLASSES_WRITE_CONFIG_KEY)
          .causedBy(missing);
    }
    records = context.getRecordContext();
    payloadClass =
        context.getMergeMode() == RecordMergeMode.CUSTOM
            ? context.getPayloadClasses(properties).map(Pair::getLeft)
            : Option.empty();
    orderingFields =
        tableSchema.eventTime()
            ? tableSchema.orderingFields().stream()
                .map(FieldPath::storedName)
                .toArray(String[]::new)
            : new String[0];
    merger =
        BufferedRecordMergerFactory.create(
            context,
            context.getMergeMode(),
            false,
            payloadClass.isPresent()
                ? Option.of(new PayloadMerger(payloadClass.get(), orderingFields))
                : context.getRecordMerger(),
            payloadClass,
            schema,
            properties,
            table.config().getPartialUpdateMode());
    deletes = new DeleteContext(properties, schema).withReaderSchema(schema);
  }

  /**
   * The columns of the rows that it merges: the meta columns, then the rest as Avro orders them.
   */
  public static StructType columns(TableSchema schema) {
    StructType columns = new StructType();
    for (String name : HoodieRecord.HOODIE_META_COLUMNS) {
      columns = columns.add(name, DataTypes.StringType);
    }
    return columns.merge((StructType) StorableTypes.stored(schema.inStoredOrder()), true);
  }

  StructType columns() {
    return columns;
  }

  /** A change to a row, which deletes it if the row is so marked. */
  public BufferedRecord<InternalRow> change(InternalRow row) {
    return version(row, records.isDeleteRecord(row, deletes));
  }

  BufferedRecord<InternalRow> version(InternalRow row, boolean isDelete) {
    return BufferedRecords.fromEngineRecord(row, schema, records, orderingFields, "", isDelete);
  }

  /** What two changes, one after the other, come to. */
  public BufferedRecord<InternalRow> then(
      @Nullable BufferedRecord<InternalRow> earlier, BufferedRecord<InternalRow> later)
      throws IOException {
    // A payload's result lies in a buffer that the next merge overwrites.
    return merger.deltaMerge(later, earlier).map(merged -> merged.seal(records)).orElse(earlier);
  }

  /** A delete with these ordering values; without any it always wins. */
  static BufferedRecord<InternalRow> delete(@Nullable Object @Nullable [] ordering) {
    return BufferedRecords.createDelete(
        "",
        ordering == null
            ? OrderingValues.getDefault()
            : OrderingValues.create(Arrays.copyOf(ordering, ordering.length, Comparable[].class)));
  }

  /** The row after a change: {@code stored} itself if the change lost, null if the row is gone. */
  public @Nullable InternalRow apply(
      @Nullable InternalRow stored, BufferedRecord<InternalRow> change) throws IOException {
    BufferedRecord<InternalRow> merged =
        stored == null ? change : merger.finalMerge(version(stored, false), change);
    if (merged.isDelete()) {
      return null;
    }
    return isSame(merged.getRecord(), stored) ? stored : merged.getRecord().copy();
  }

  /** The row to store for a key that has none, which a payload may alter or refuse. */
  public @Nullable InternalRow insert(BufferedRecord<InternalRow> change) throws IOException {
    if (change.isDelete() || !payloadClass.isPresent()) {
      return apply(null, change);
    }
    HoodieRecordPayload<?> payload =
        HoodieRecordUtils.loadPayload(
            payloadClass.get(),
            records.convertToAvroRecord(change.getRecord(), schema),
            change.getOrderingValue());
    Option<IndexedRecord> value = payload.getInsertValue(schema.toAvroSchema(), properties);
    IndexedRecord ignored = HoodieRecord.SENTINEL;
    return value.isPresent() && !ignored.equals(value.get())
        ? records.convertAvroRecord(value.get()).copy()
        : null;
  }

  /** Whether {@link #apply} has kept the stored row. */
  @SuppressWarnings("ReferenceEquality") // A merger does so by returning that very row.
  public static boolean isSame(InternalRow merged, @Nullable InternalRow stored) {
    return merged == stored;
  }
}
